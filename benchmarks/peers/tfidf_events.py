"""The usual way to group news: one pass in order of time, joining each article to the nearest TF-IDF centroid.

The likeness is damped by the days since the event's last article. It knows all the word frequencies beforehand.
"""

from datetime import UTC, datetime

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.common import Row, full_text

# The best single setting on the two public sets.
THRESHOLD, SPREAD_DAYS = 0.18, 2


def _day(article: Row) -> int:
    return datetime.fromisoformat(article["published"]).replace(tzinfo=UTC).toordinal()


def group(articles: list[Row]) -> list[int]:
    """The articles come oldest first."""
    is_english = all(article.get("language") == "en" for article in articles)
    vectoriser = TfidfVectorizer(sublinear_tf=True, stop_words="english" if is_english else None)
    vectors = vectoriser.fit_transform(f"{article['title']}\n{full_text(article)}" for article in articles)
    events: list[int] = []
    squared_lengths, last_days = [], []
    for at, article in enumerate(articles):
        to_earlier = vectors[:at] @ vectors[at].toarray().ravel()
        to_sums = np.bincount(events, to_earlier) if events else np.zeros(0)
        damping = np.exp(-0.5 * ((_day(article) - np.array(last_days)) / SPREAD_DAYS) ** 2)
        scores = to_sums / np.sqrt(squared_lengths) * damping
        if scores.max(initial=0) >= THRESHOLD:
            event = int(scores.argmax())
            squared_lengths[event] += 2 * to_sums[event] + 1
            last_days[event] = _day(article)
        else:
            event = len(last_days)
            squared_lengths.append(1.0)
            last_days.append(_day(article))
        events.append(event)
    return events
