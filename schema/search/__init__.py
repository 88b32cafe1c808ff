"""Finding articles, tags and events. The migrations hold the index and the reading of a query."""
