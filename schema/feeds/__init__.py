"""The feeds, and how their polls went."""
