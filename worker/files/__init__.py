"""`import`, `extract` and `export`, on one process pool."""
