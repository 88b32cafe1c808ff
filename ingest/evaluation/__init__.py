"""Measuring keyphrases against categories and gold labels."""
