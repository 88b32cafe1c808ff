"""Placing a batch of articles one after another, each among the stored events and those that the batch has made."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ingest.events.candidates import Search, filing_of, likeliest
from ingest.events.matching import choose
from ingest.events.profile import Profile, combined


class Grouper:
    def __init__(self, stored: Mapping[int, Profile], new_ids: Iterator[int]) -> None:
        self._events, self._new_ids = dict(stored), new_ids
        self._filed = defaultdict[int, dict[int, None]](dict)
        """By key, the batch's events in the order in which they last grew."""
        self.grown: dict[int, Profile] = {}
        """The events that have been opened or joined."""

    def place(self, article: Profile, search: Search, stored: Iterable[int], own: int | None = None) -> int:
        """Return the article's event. `stored` is what the search found; `own` is where a revised article is now."""
        filed = self._filed
        in_batch = likeliest([(weight, reversed(filed[key])) for key, weight in search.weights.items() if key in filed])
        ids = [*stored, *in_batch] if own is None else [*stored, *in_batch, own]
        chosen = choose(article, {id_: self._events[id_] for id_ in ids if id_ in self._events}, own)
        if chosen is None:
            chosen = next(self._new_ids)
            self._keep(chosen, article)
        elif chosen != own:
            self._keep(chosen, combined([self._events[chosen], article]))
        return chosen

    def _keep(self, event_id: int, event: Profile) -> None:
        self._events[event_id] = self.grown[event_id] = event
        for key in filing_of(event).keys:
            self._filed[key].pop(event_id, None)
            self._filed[key][event_id] = None
