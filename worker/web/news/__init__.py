"""The pages about the news: events, rising phrases, search and an article."""
