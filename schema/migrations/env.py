"""Alembic's entry point. `schema.migrate` passes the connection, already in a transaction."""

from alembic import context

context.configure(context.config.attributes["connection"], version_table_schema="newsrake_data")
context.run_migrations()
