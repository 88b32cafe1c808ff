"""Placing a batch of articles one after another, each among the stored events and those that the batch has made."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ingest.events.candidates import EARLIER, filing_of, likeliest, search_of
from ingest.events.matching import choose
from ingest.events.profile import Profile, combined


class Grouper:
    def __init__(self, stored: dict[int, Profile], new_ids: Iterator[int]) -> None:
        self._events, self._new_ids = stored, new_ids
        self._filed = defaultdict[int, dict[int, None]](dict)
        self.grown: dict[int, Profile] = {}
        """The events that have been opened or joined."""

    def place(self, article: Profile, candidates: Iterable[int], own: int | None = None) -> int:
        """Return the article's event. The candidates are stored events; `own` is where a revised article is now."""
        ids = [*candidates, *self._candidates_in_batch(article), *([] if own is None else [own])]
        chosen = choose(article, {id_: self._events[id_] for id_ in ids if id_ in self._events}, own)
        if chosen is None:
            chosen = next(self._new_ids)
            self._keep(chosen, article)
        elif chosen != own:
            self._keep(chosen, combined([self._events[chosen], article]))
        return chosen

    def _candidates_in_batch(self, article: Profile) -> list[int]:
        search = search_of(article)
        latest = ([*reversed(self._filed.get(key, {}))][:EARLIER] for key in search.keys)
        return likeliest(zip(search.weights, latest, strict=True))

    def _keep(self, event_id: int, event: Profile) -> None:
        self._events[event_id] = self.grown[event_id] = event
        for key in filing_of(event).keys:
            self._filed[key].pop(event_id, None)
            self._filed[key][event_id] = None
