"""What stands in a story's place or cuts it short: errors, walls and lists of other stories."""
