"""The addresses, and where the work on each stands."""
