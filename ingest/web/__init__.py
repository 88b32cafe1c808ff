"""Addresses, and fetching them safely and politely."""
