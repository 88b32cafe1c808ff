"""Queries that only read: for `status`, `explain`, `export`, `changes`, `sql` and the dashboard."""
