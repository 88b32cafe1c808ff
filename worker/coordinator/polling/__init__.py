"""Polling the feeds, and listing their entries."""
