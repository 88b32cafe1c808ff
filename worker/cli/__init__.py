"""The command line. A command imports its libraries when it runs, so that --help is instant."""
