"""Every setting, with its default and meaning. The flags and docs/settings.md follow from this file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Any, NamedTuple

from ingest.errors import UsageError
from ingest.keyphrases.options import METHODS, WORD_SCORES, KeyphraseOptions
from worker import setting_types as kind


class Spec(NamedTuple):
    read: Callable[[object], object]
    metavar: str
    help: str


def setting(default: object, read: Callable[[object], object], metavar: str, help: str) -> Any:
    return field(default=default, metadata={"spec": Spec(read, metavar, help)})


@dataclass(frozen=True)
class Settings:
    home: Path | None = setting(
        None, kind.path, "DIR", "Folder of the embedded servers' data; by default in the user's data folder."
    )
    cache: Path | None = setting(
        None, kind.path, "DIR", "Folder of the embedded servers' programs; by default in the user's cache folder."
    )
    database_url: str | None = setting(
        None, kind.url("postgresql", "postgres"), "URL", "An outside PostgreSQL, in place of the embedded one."
    )
    redis_url: str | None = setting(
        None, kind.redis_url, "URL", "An outside Redis or Valkey, in place of the embedded one."
    )
    workers: int | None = setting(
        None, kind.whole(0, 256), "N", "Worker processes; by default one for each core, up to 16."
    )
    worker_memory_mb: int = setting(
        500, kind.whole(50, 100_000), "MB", "A worker that has grown past this finishes its work and is replaced."
    )
    listen: tuple[str, int] | None = setting(
        None, kind.listen, "[HOST:]PORT", "Serve the dashboard, the API and the probes; on localhost if no host."
    )
    allow_network: tuple[IPv4Network | IPv6Network, ...] = setting(
        (), kind.networks, "CIDR", "Private, loopback or link-local networks that may be fetched from."
    )
    host_delay: float = setting(1.0, kind.number(0, 300), "S", "Seconds between requests to one host.")
    user_agent: str = setting(
        "newsrake/1.0 (news feed reader)", kind.text, "TEXT", "Sent with each request. Add a way to reach you."
    )
    download_seconds: float = setting(30.0, kind.number(0.1, 600), "S", "Deadline on one whole download.")
    max_page_mb: float = setting(10.0, kind.number(0.01, 100), "MB", "Largest page, after decompression.")
    max_feed_mb: float = setting(50.0, kind.number(0.01, 200), "MB", "Largest feed, after decompression.")
    parse_seconds: float = setting(
        20.0, kind.number(1, 3600), "S", "A process that spends longer on one page or posted text is replaced."
    )
    max_attempts: int = setting(7, kind.whole(1, 100), "N", "Tries before a passing fault counts as failed.")
    retry_seconds: float = setting(
        30.0, kind.number(0.01), "S", "Wait before the second try; each later wait is four times the last."
    )
    lease_seconds: float = setting(
        30.0, kind.number(2, 60), "S", "Work that no live process answers for is handed out again after this."
    )
    poll_min_seconds: float = setting(120.0, kind.number(0.1), "S", "Shortest wait between polls of a feed.")
    poll_max_seconds: float = setting(3600.0, kind.number(0.1), "S", "Longest wait, also for a failing feed.")
    full_poll_seconds: float = setting(
        21600.0, kind.number(0), "S", "A feed is fetched without validators this often, in case its 304s are wrong."
    )
    keep_html_days: float = setting(30.0, kind.number(0), "DAYS", "How long pages are kept for `--from parse`.")
    keep_articles_days: float | None = setting(
        None, kind.number(1e-6), "DAYS", "Delete articles this long after they were stored; by default never."
    )
    log_level: str = setting("info", kind.choice("debug", "info", "warning", "error"), "LEVEL", "What is logged.")
    keyphrases: KeyphraseOptions = field(default_factory=KeyphraseOptions)

    def __post_init__(self) -> None:
        if self.poll_min_seconds > self.poll_max_seconds:
            raise UsageError("poll_min_seconds must not be more than poll_max_seconds")


# These only parse. `KeyphraseOptions` says which values are allowed.
KEYPHRASE_SPECS = {
    "method": Spec(kind.word, "|".join(METHODS), "How phrases are chosen."),
    "top": Spec(kind.number_or_word, "N|third", "Keyphrases an article: a number, or a third of the candidates."),
    "word_score": Spec(kind.word, "|".join(WORD_SCORES), "RAKE's word score."),
    "weights": Spec(kind.numbers, "TITLE,LEAD,BODY", "The weight of each section."),
    "max_words": Spec(kind.number_or_word, "N", "Longest phrase."),
    "stoplist": Spec(kind.path, "FILE", "Use this list of stopwords and no other."),
    "stem": Spec(kind.switch, "", "Merge inflected forms."),
    "trigrams": Spec(kind.switch, "", "Allow word, stopword, word where it occurs twice."),
    "nouns_only": Spec(kind.switch, "", "Drop candidates with no noun."),
    "cluster": Spec(kind.switch, "", "Let a phrase absorb those that contain it."),
    "proper_nouns": Spec(kind.switch, "", "Keep proper nouns."),
    "tagger": Spec(kind.text, "NAME", "A spaCy pipeline that finds the nouns, in place of the word bank."),
    "model": Spec(kind.path, "FILE", "A ranker made by `newsrake train`."),
}
SPECS: dict[str, Spec] = {f.name: f.metadata["spec"] for f in fields(Settings) if f.metadata} | KEYPHRASE_SPECS


def default_of(name: str) -> object:
    return getattr(KeyphraseOptions() if name in KEYPHRASE_SPECS else Settings(), name)


def _from_file(environ: Mapping[str, str]) -> list[tuple[str, object, str]]:
    import tomllib

    named = environ.get("NEWSRAKE_CONFIG")
    file = Path(named or "newsrake.toml")
    if not named and not file.exists():
        return []
    try:
        from w3lib.encoding import html_to_unicode

        table = tomllib.loads(html_to_unicode(None, file.read_bytes())[1])
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"cannot read the settings in {file}: {error}") from None
    found = []
    for key, value in table.items():
        if (name := key.lower().replace("-", "_")) not in SPECS:
            from difflib import get_close_matches

            hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name, SPECS, 1))
            raise UsageError(f"{file}: there is no setting called {key}{hint}")
        if SPECS[name].read is kind.path and isinstance(value, str) and value:
            value = str(file.parent / Path(value).expanduser())
        found.append((name, value, f"{key} in {file}"))
    return found


def load(flags: Mapping[str, object] | None = None, environ: Mapping[str, str] = os.environ) -> Settings:
    """Read the settings: a flag beats the environment, which beats the file."""
    given = _from_file(environ)
    given += [(name, environ.get(variable := f"NEWSRAKE_{name.upper()}"), variable) for name in SPECS]
    given += [(name, value, "--" + name.replace("_", "-")) for name, value in (flags or {}).items() if name in SPECS]
    values: dict[str, Any] = {}
    places = {}
    for name, value, place in given:
        if value not in (None, "", ()):
            try:
                values[name] = SPECS[name].read(value)
                places[name] = place
            except ValueError as error:
                shown = "" if name.endswith("_url") else f", not {value!r}"  # It may hold a password.
                raise UsageError(f"{place} {error}{shown}") from None
    options = {name: values.pop(name) for name in KEYPHRASE_SPECS if name in values}
    try:
        keyphrases = KeyphraseOptions(**options)
    except UsageError as error:
        name, _, complaint = str(error).partition(" ")
        raise UsageError(f"{places.get(name, name)} {complaint}") from None
    return Settings(**values, keyphrases=keyphrases)
