"""What a phrase is about: its tag, its kind and its key."""

from ingest.keyphrases.tags.subjects import Subject, key_of, keys_of, subject

__all__ = ["Subject", "key_of", "keys_of", "subject"]
