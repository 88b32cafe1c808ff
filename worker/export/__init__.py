"""Writing articles to a file, for tools that do not speak SQL."""
