"""How much of an article is analysed."""

MAX_CHARACTERS = 500_000
"""Of each section. Longer ones are stored whole, but analysed only this far, which bounds the memory."""
