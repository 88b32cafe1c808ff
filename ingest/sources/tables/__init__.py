"""Rows with named columns, streamed from CSV, TSV, Parquet and JSON files."""
