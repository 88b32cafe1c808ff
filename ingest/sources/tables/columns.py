"""Which of a table's columns hold which of an article's fields."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ingest.errors import UsageError
from ingest.sources.tables.names import folded

# The first that a table has is taken.
_USUAL = {
    "body": """body text content article_text full_text fulltext body_text article_body maintext main_text article story
        paragraphs brødtekst tekst innhold""",
    "title": "title headline heading article_title tittel overskrift",
    "lead": "lead lede standfirst summary description abstract excerpt teaser subtitle ingress",
    "id": "id article_id doc_id document_id uuid guid _id",
    "url": "url link article_url web_url canonical_url permalink lenke",
    "source": "source publisher publication source_name outlet newspaper source_domain domain site kilde avis",
    "language": "language lang språk",
    "published": """published published_at published_date publish_date publication_date date_published date_publish
        pub_date pubdate date datetime timestamp created_at publisert dato""",
    "updated": "updated updated_at modified modified_at date_modified last_modified oppdatert",
    "authors": "authors author byline forfattere forfatter",
    "section": "section section_name article_section desk seksjon",
    "categories": "category categories topic topics label labels kategori kategorier",
    "tags": "tags tag keywords emneord stikkord",
    "partial": "partial",
}
USUAL_NAMES = {name: names.split() for name, names in _USUAL.items()}
TEXT_FIELDS = ("title", "lead", "body")

Maker = Literal["user", "export", "extract"]
_SIGNATURES: dict[Maker, set[str]] = {
    "export": {"external_id", "extractor_version", "first_seen_at"},
    "extract": {"keyphrases", "terms", "skipped", "note"},
}
_EXPORT_ONLY = {"external_id": ("external_id",), "first_seen": ("first_seen_at",)}
# What newsrake works out again.
_RESULTS = frozenset(
    """keyphrases terms labels skipped note duplicate_of extractor_version stoplist_version features_version stored_at
    dated_at event_id""".split()  # noqa: SIM905
)

DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class Layout:
    """What the user has said about the tables."""

    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """From a field to the names of its columns. With no names, the field is left out."""
    dates: DateOrder | None = None
    encoding: str = ""
    has_flags: bool = True
    """The user has the command line's flags to say it with, so an error may advise them."""

    @property
    def named(self) -> list[str]:
        return [name for names in self.columns.values() for name in names]

    @property
    def expected(self) -> set[str]:
        return {*map(folded, self.named), *(name for names in USUAL_NAMES.values() for name in names)}


class Choice(NamedTuple):
    columns: dict[str, tuple[str, ...]]
    """From each field that the table has to its columns, as the table spells them."""
    unused: list[str]
    maker: Maker


def named_columns(pairs: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Read the values of --column."""
    named: dict[str, tuple[str, ...]] = {}
    for pair in pairs:
        given, equals, name = pair.partition("=")
        meant = next((field for field, usual in USUAL_NAMES.items() if folded(given) in usual), None)
        if not equals or meant is None:
            raise UsageError(f"--column takes FIELD=NAME, not {pair!r}; the fields are {', '.join(USUAL_NAMES)}")
        named[meant] = named.get(meant, ()) + ((name,) if name.strip() else ())
    return named


def choose(names: Collection[str], layout: Layout) -> Choice:
    spelt = {folded(name): name for name in reversed(list(names))}
    maker: Maker = next((maker for maker, signature in _SIGNATURES.items() if signature <= set(spelt)), "user")
    results = _RESULTS if maker != "user" else frozenset()
    # A column that the user has given to one field fills no other, but a section stays a section.
    free = set(spelt) - results - ({folded(name) for name in layout.named} - {"section"})
    wanted: dict[str, Iterable[str]] = {}
    for name, usual in USUAL_NAMES.items():
        found = [column for column in usual if column in free]
        has_both_numbers = found[:2] == ["category", "categories"]
        wanted[name] = found[:2] if has_both_numbers else found[:1]
    wanted |= _EXPORT_ONLY if maker == "export" else {}
    wanted |= {name: [folded(column) for column in columns] for name, columns in layout.columns.items()}
    chosen = {name: tuple(spelt[each] for each in columns if each in spelt) for name, columns in wanted.items()}
    used = {column for columns in chosen.values() for column in columns}
    unused = [name for name in names if name not in used and folded(name) not in results]
    return Choice({name: columns for name, columns in chosen.items() if columns}, unused, maker)
