"""A seeded week of publishers' faults and killed processes, played against the real service."""
