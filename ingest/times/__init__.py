"""Times as feeds, pages and users spell them."""
