"""Corpus counts, and the stoplist and statistics that follow from them."""
