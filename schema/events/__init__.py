"""The tables behind the view `events`."""
