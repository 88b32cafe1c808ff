"""Stored articles with their keyphrases, terms and pages."""
