"""From an article to its keyphrases and terms."""
