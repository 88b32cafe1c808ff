"""The names in an article: where they stand, of what kind they are, and which are forms of one another."""
