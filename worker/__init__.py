"""The processes: command line, poller, dispatcher, workers, supervisor, servers and dashboard."""
