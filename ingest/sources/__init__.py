"""Articles, pages and addresses read from the user's files."""
