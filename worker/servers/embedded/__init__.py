"""The embedded PostgreSQL and Valkey: their programs, folders and processes."""
