"""All SQL: tables, migrations, public views and queries, one module a subject."""
