"""Feeds of every format, read into one entry type."""
