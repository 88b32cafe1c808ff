"""The test of Lund's thesis: how well an article's keyphrases alone tell its category."""
