"""What `newsrake extract` does: keyphrases from files, with no servers."""
