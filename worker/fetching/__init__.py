"""A worker: the RQ job, its downloads, and the hosts' turns."""
