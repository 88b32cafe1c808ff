"""The read-only dashboard, /healthz and /metrics."""
