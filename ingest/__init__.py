"""What happens to a feed, a page or a text. Knows no database, queue or command line."""
