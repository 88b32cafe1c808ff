"""The embedded PostgreSQL and Valkey, and the choice between them and outside servers."""
