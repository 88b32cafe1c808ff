"""Reaching PostgreSQL and Redis, embedded or outside."""
