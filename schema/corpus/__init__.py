"""What the corpus has taught: its counts, and the versions that are published from them."""
