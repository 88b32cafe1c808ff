"""What users ask for, as functions. The command line and the web pages parse, call these, and print."""
