"""Text that a browser would show otherwise than the markup says: moved, revealed, hidden, or built from data."""
