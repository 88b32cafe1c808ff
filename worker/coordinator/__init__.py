"""The leader's duties: polling, dispatching, folding and expiring."""
