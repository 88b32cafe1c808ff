"""Grouping articles into news events. docs/events.md explains the method."""
