"""The pages about the service: its health, feeds, failures and stoplists."""
