"""Starting, watching and restarting processes."""
