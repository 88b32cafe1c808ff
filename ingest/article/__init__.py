"""From a page to its title, lead and body."""
