"""Placing a batch of articles one after another, each among the stored events and those that the batch has made."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ingest.events.candidates import Filing, filing_of, likeliest
from ingest.events.matching import choose
from ingest.events.profile import Profile, combined


class Grouper:
    def __init__(self, stored: Mapping[int, Profile], new_ids: Iterator[int]) -> None:
        self._events, self._new_ids = dict(stored), new_ids
        self._filed = defaultdict[int, dict[int, None]](dict)
        """By key, the batch's events in the order in which they last grew."""
        self.grown: dict[int, Profile] = {}
        """The events that have been opened or joined."""

    def place(self, article: Profile, filing: Filing, stored: Iterable[int], own: int | None = None) -> int:
        """Return the article's event. `stored` is what its keys found; `own` is where a revised article is now."""
        in_batch = likeliest([reversed(self._filed[key]) for key in filing.keys if key in self._filed])
        ids = [*stored, *in_batch] if own is None else [*stored, *in_batch, own]
        chosen = choose(article, {id_: self._events[id_] for id_ in ids if id_ in self._events}, own)
        if chosen is None:
            chosen = next(self._new_ids)
        if chosen not in self._events:  # It is new, or all its stories were waiting to be placed again.
            self._keep(chosen, article, filing)
        elif chosen != own:
            event = combined([self._events[chosen], article])
            self._keep(chosen, event, filing_of(event))
        return chosen

    def _keep(self, event_id: int, event: Profile, filing: Filing) -> None:
        self._events[event_id] = self.grown[event_id] = event
        for key in filing.keys:
            self._filed[key].pop(event_id, None)
            self._filed[key][event_id] = None
