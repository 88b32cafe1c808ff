"""Languages, words and stems."""
