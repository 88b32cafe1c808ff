"""Drawing the week from a seed: each publisher's habits, its stories and its faults, and the blows to the service."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle
from random import Random

from benchmarks.bad_week import answers, markup, prose
from benchmarks.bad_week.prose import Text
from benchmarks.bad_week.world import DAY, HOUR, MINUTE, WEEK, Answer, Blow, Site, Spell, Story, Version

# Faults begin before this, so that the service's slowest tries can fall within the week.
LAST_FAULT = 4 * DAY
SPELL_LENGTHS = (0, 10 * MINUTE, 3 * HOUR, DAY)
SHARE_WITH_FURTHER_FAULT = 0.3
STORY_PARAGRAPHS = (2, 4, 6, 6, 8, 12)
TITLED_FORMATS = ("rss", "atom", "json")
ADDRESS_STYLES = {
    "slug": "/news/{number}/{slug}",
    "number": "/a/{number}",
    "pk_id": "/view.php?pk_id={number}",
    "signed": "/read/{number}?sig=a%2Cb%2Fc%3Ad",
}
MOST_BACKLOGS, BACKLOG_A_DAY_SECOND = 2, 7


class Plot:
    """`day_seconds` is the real length of a day, to which Crawl-delay and the size of a backlog are fitted."""

    def __init__(self, seed: int, publishers: int, stories: int, blows: Sequence[str], day_seconds: float) -> None:
        self._rng, self._numbers, self._day_seconds = Random(seed), count(100), day_seconds
        self._decks: dict[str, Iterator] = {}
        self.sites: list[Site] = []
        roles: list[Callable[[Site], None]] = [
            self._healthy, self._maintenance, self._refusals, self._outage, self._stubs, self._advancing_lastmod,
            self._small_print, self._canonical_without_id, self._live_posts, self._briefing, self._broken_pages,
            self._backlog, self._redirector, self._crawl_delay, self._poison, self._maintenance, self._refusals,
            self._healthy, self._maintenance, self._healthy,
        ]  # fmt: skip
        for number, role in zip(range(publishers), cycle(roles)):
            site = self._site(number, role.__name__.strip("_").replace("_", " "))
            role(site)
            if not site.crawl_delay:
                for _ in range(stories):
                    self._story(site, self._rng.uniform(0, WEEK))
            self.sites.append(site)
        order = self._rng.sample(list(blows), len(blows))
        self.blows = [self._blow(kind, (n + self._rng.random()) * WEEK / len(order)) for n, kind in enumerate(order)]
        for site in self.sites:
            site.stories.sort(key=lambda story: story.at)

    def _deal[T](self, deck: str, cards: Sequence[T]) -> T:
        """Draw so that each card comes once before any comes twice. A small week then has all that it has room for."""
        if deck not in self._decks:
            self._decks[deck] = (card for _ in count() for card in self._rng.sample(cards, len(cards)))
        return next(self._decks[deck])

    def _site(self, number: int, role: str) -> Site:
        return Site(
            number,
            role,
            language=self._rng.choice(list(prose.VOCABULARIES)),
            feed_format=self._deal(f"format of {role}", [*markup.FEED_FORMATS, "sitemap"]),
            address_style=self._rng.choice(list(ADDRESS_STYLES)),
            dates_pages=self._rng.random() < 0.5,
            has_teasers=self._rng.random() < 0.5,
            has_etags=self._rng.random() < 0.5,
        )

    def _text(self, site: Site, paragraphs: int | None = None) -> Text:
        return prose.text(self._rng, site.language, paragraphs or self._rng.choice(STORY_PARAGRAPHS))

    def _story(self, site: Site, at: float, kind: str = "news", text: Text | None = None, path: str = "") -> Story:
        text, number = text or self._text(site), next(self._numbers)
        slug = "-".join(word for word in text.title.lower().split() if word.isascii())
        path = (path or ADDRESS_STYLES[site.address_style]).format(number=number, slug=slug)
        site.stories.append(story := Story(kind, path, f"urn:story:{number}", [Version(at, text)]))
        return story

    def _early(self) -> float:
        return self._rng.uniform(DAY / 2, LAST_FAULT)

    def _corrected(self, site: Site, text: Text) -> Text:
        return text._replace(paragraphs=text.paragraphs[:-1] + self._text(site, 1).paragraphs)

    def _spell(self, site: Site, kind: str, answer: Answer, length: float, covers_feed: bool = False) -> None:
        """The spell meets new stories, or stored ones that the feed says were updated."""
        at, on_refetch = self._early(), self._deal(f"refetch of {kind}", [False, True])
        site.spells.append(Spell(kind, at, length, answer, covers_feed))
        for _ in range(self._rng.choice([1, 2, 5])):
            if on_refetch:
                story = self._story(site, at - DAY / 2, "refetched in a fault")
                text = story.versions[0].text
                story.versions.append(Version(at, self._rng.choice([text, self._corrected(site, text)])))
            else:
                self._story(site, at, "first fetched in a fault")

    def _perhaps_a_fault(self, site: Site) -> None:
        if self._rng.random() < SHARE_WITH_FURTHER_FAULT:
            self._rng.choice([self._maintenance, self._refusals, self._outage])(site)

    def _blow(self, kind: str, at: float) -> Blow:
        healthy = [site for site in self.sites if site.role == "healthy"]
        for site in self._rng.sample(healthy, len(healthy) // 2 + 1):
            self._story(site, at)
        return Blow(kind, at, [self._story(site, at + 1) for site in self._rng.sample(healthy, len(healthy) // 2 + 1)])

    def _healthy(self, site: Site) -> None:
        pass

    def _maintenance(self, site: Site) -> None:
        language = self._deal("notice language", list(prose.MAINTENANCE))
        paragraphs = self._deal("notice length", prose.NOTICE_PARAGRAPHS)
        notice = markup.page(prose.maintenance_notice(language, paragraphs), language)
        status, answer = self._deal("notice status", [(200, answers.fixed), (302, answers.redirect_to_notice)])
        self._spell(site, f"maintenance by {status}", answer(notice), self._deal("maintenance", SPELL_LENGTHS))
        site.spells[-1].detail = f"{language}, {paragraphs} paragraphs"
        self._perhaps_a_fault(site)

    def _refusals(self, site: Site) -> None:
        for length in (0, DAY):
            kind = self._deal(f"refusal for {length}", list(answers.REFUSALS))
            self._spell(site, kind, answers.REFUSALS[kind], length)

    def _outage(self, site: Site) -> None:
        for length in (0, DAY):
            kind = self._deal(f"outage for {length}", list(answers.OUTAGES))
            self._spell(site, kind, answers.OUTAGES[kind], length, covers_feed=self._rng.random() < 0.4)

    def _stubs(self, site: Site) -> None:
        site.feed_format = "rss"
        for _ in range(2):
            at, full = self._early(), self._text(site, 6)
            stub = Text(self._text(site).title, full.paragraphs[:1])
            story = self._story(site, at, "revised stub", stub)
            story.versions.append(Version(at + self._rng.uniform(1, 12) * HOUR, full))
        self._perhaps_a_fault(site)

    def _advancing_lastmod(self, site: Site) -> None:
        site.feed_format, site.lastmod_advances = "sitemap", True
        story = self._story(site, self._rng.uniform(0, DAY), "corrected under a false lastmod")
        story.versions.append(Version(story.at + DAY, self._corrected(site, story.versions[0].text)))

    def _small_print(self, site: Site) -> None:
        small_print = self._text(site, 8).paragraphs
        for _ in range(4):
            own = self._text(site, self._rng.choice([2, 3]))
            self._story(site, self._early(), "press release", own._replace(paragraphs=own.paragraphs + small_print))
        self._perhaps_a_fault(site)

    def _canonical_without_id(self, site: Site) -> None:
        at, column = self._early(), {"en": "Letters to the editor", "nb": "Brev fra leserne"}[site.language]
        for later in (0, 0, HOUR, DAY):
            text = self._text(site)._replace(title=column)
            self._story(site, at + later, "letter", text, "/letters.php?id={number}").canonical = "/letters.php"
        self._perhaps_a_fault(site)

    def _live_posts(self, site: Site) -> None:
        site.feed_format, at = self._rng.choice(TITLED_FORMATS), self._early()
        for later in self._deal("posts", [(0, 0, 0, 0), (0, 2, 4, 12)]):
            story = self._story(site, at + later * HOUR, "live post", self._text(site, 3), "/live#post-{number}")
            story.entry_content = markup.paragraphs(story.versions[0].text)

    def _briefing(self, site: Site) -> None:
        site.feed_format, has_one_title = self._rng.choice(TITLED_FORMATS), self._deal("briefing", [True, False])
        for day in range(7):
            text = self._text(site, 6)
            text = text._replace(title="Morning briefing") if has_one_title else text
            story = self._story(site, day * DAY + 6 * HOUR, "briefing", text, "/morning-briefing")
            story.until = story.at + DAY if day < 6 else story.until

    def _broken_pages(self, site: Site) -> None:
        at = self._early()
        for _ in range(self._rng.choice([10, 25])):
            self._story(site, at, "always 500").broken = answers.fixed("Internal error", 500)
        for later in (HOUR, 6 * HOUR, DAY):
            self._story(site, at + later, "after broken pages")

    def _backlog(self, site: Site) -> None:
        if sum(other.role == site.role for other in self.sites) >= MOST_BACKLOGS:
            site.role = "healthy"
            return
        site.feed_format = "sitemap"
        for _ in range(round(BACKLOG_A_DAY_SECOND * self._day_seconds)):
            self._story(site, 0, "backlog", self._text(site, 4))
        for later in (3 * HOUR, 12 * HOUR):
            self._story(site, later, "ahead of a backlog")

    def _redirector(self, site: Site) -> None:
        site.feed_format, site.uses_redirector = self._rng.choice(TITLED_FORMATS), True

    def _crawl_delay(self, site: Site) -> None:
        if self._deal("slow redirector", [True, False]) or len(self.sites) < 20:
            self._redirector(site)
        site.crawl_delay = round(self._day_seconds / 2, 1)
        at = self._rng.uniform(0, DAY)
        for _ in range(3):
            self._story(site, at, "behind a Crawl-delay")

    def _poison(self, site: Site) -> None:
        site.feed_format = self._rng.choice(TITLED_FORMATS)
        for content in ("<ul><li>" * 350 + "x", "<table><tr><td>" * 3000, "<b>" * 20_000):
            story = self._story(site, self._early(), "poisonous entry")
            story.entry_content, story.broken = content, answers.REFUSALS["404"]
        for page in answers.POISONOUS_PAGES:
            self._story(site, self._early(), "poisonous page").broken = page
        self._story(site, self._early(), "odd entry").entry_content = "<ul><li>" * 350 + "x\0\x0b"
        self._story(site, self._early(), "odd entry").entry_date = "0000-13-45T99:00:00+99:99"
        self._story(site, self._early(), "odd entry").entry_date = "9999-12-31T23:59:59-23:59"
