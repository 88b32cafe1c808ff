"""Invented stories in English and Norwegian, and the notices that publishers show in their place."""

from random import Random
from typing import NamedTuple

from tests import publisher


class Text(NamedTuple):
    title: str
    paragraphs: tuple[str, ...]


class Vocabulary(NamedTuple):
    headlines: list[str]
    sentences: list[str]
    phrase: str
    verb: str
    people: str
    noun: str


VOCABULARIES = {
    "en": Vocabulary(
        ["{place} {noun} on {phrase} {verb}", "Row over {phrase} divides {people} in {place}"],
        publisher.SENTENCES,
        ",".join(publisher.TOPICS.values()),
        publisher.VERBS,
        publisher.PEOPLE,
        publisher.NOUNS.replace(" ", ","),
    ),
    "nb": Vocabulary(
        ["{place} har {verb} {noun} for {phrase}", "Strid om {phrase} splitter {people} i {place}"],
        [
            "Saken om {phrase} i {place} ble {verb} av {people} etter en {noun} på {number} sider.",
            "I {place} har {people} {verb} en {noun} for {phrase}, og de ber om {number} nye.",
            "En {noun} om {phrase} ble {verb} da {number} {people} møttes i {place}.",
            "Rundt {number} {people} fra {place} har ikke {verb} noen {noun} om {phrase}.",
        ],
        "fergekaia,svømmehallen,sykehjemmet,skolebussen,vindparken,fiskemottaket,brannstasjonen,kulturhuset,flomvollen",
        "utsatt,godkjent,avvist,drøftet,kritisert,støttet,gransket,vedtatt,stanset",
        "ingeniører,naboer,lærere,frivillige,politikere,revisorer,fiskere,foreldre",
        "plan,rapport,avtale,søknad,klage,utredning,høring,prognose",
    ),
}
SYLLABLES = ["al", "bren", "dal", "es", "fol", "gar", "hol", "kil", "lun", "mor", "nes", "or", "ros", "tor", "vik"]


def text(rng: Random, language: str, paragraphs: int) -> Text:
    """Return a story whose headline and first sentence tell of the same thing."""
    vocabulary = VOCABULARIES[language]

    def words() -> dict[str, object]:
        drawn = {
            part: rng.choice(getattr(vocabulary, part).split(",")) for part in ("phrase", "verb", "people", "noun")
        }
        return drawn | {"place": "".join(rng.sample(SYLLABLES, 3)).title(), "number": rng.randrange(2, 900)}

    subject = words()
    facts = [subject] + [words() for _ in range(2 * paragraphs - 1)]
    sentences = [rng.choice(vocabulary.sentences).format(**fact) for fact in facts]
    pairs = zip(sentences[::2], sentences[1::2], strict=True)
    return Text(rng.choice(vocabulary.headlines).format(**subject), tuple(map(" ".join, pairs)))


# A headline, the notice, and the sentences with which a long one goes on.
MAINTENANCE = {
    "en": (
        "We'll be back soon",
        "We are carrying out planned work on our systems. Please try again in a little while.",
        "Our technicians are moving part {n} of the archive, and your subscription is not affected by this.",
    ),
    "nb": (
        "Vi er straks tilbake",
        "Vi oppgraderer nettstedet akkurat nå. Prøv igjen om en liten stund, og takk for tålmodigheten.",
        "Teknikerne våre flytter del {n} av arkivet, og abonnementet ditt blir ikke berørt av dette.",
    ),
    "de": (
        "Wartungsarbeiten",
        "Unser Angebot steht vorübergehend nicht zur Verfügung. Bitte versuchen Sie es später noch einmal.",
        "Unsere Technik zieht gerade mit Teil {n} des Archivs um, und Ihr Abonnement bleibt davon unberührt.",
    ),
    "fi": (
        "Palaamme pian",
        "Sivustolla tehdään parhaillaan huoltotöitä. Yritä hetken kuluttua uudelleen, kiitos kärsivällisyydestä.",
        "Siirrämme parhaillaan arkiston osaa {n}, eikä tämä vaikuta tilaukseesi millään tavalla.",
    ),
    "ja": (
        "メンテナンス中です",
        "ただいまシステムの点検を行っております。ご迷惑をおかけしますが、しばらくしてから再度お試しください。",
        "現在、記事データの第{n}部を移行しておりますが、お客様のご契約内容に影響はございません。",
    ),
}
NOTICE_PARAGRAPHS = (1, 1, 4, 10)
CHALLENGE = Text("Just a moment...", ("Checking your browser. Enable JavaScript and cookies to continue.",))
NOT_FOUND = Text("Page not found", ("The page that you asked for may have been moved. Try the search, or go home.",))
CONSENT = Text(
    "We value your privacy",
    (
        "We and our partners use cookies to store information on your device and to show you personalised advertising.",
        "Choose Accept all to consent, or Manage settings to refuse. You can withdraw your consent at any time.",
    ),
)


def maintenance_notice(language: str, paragraphs: int) -> Text:
    title, notice, more = MAINTENANCE[language]
    further = (f"{more.format(n=2 * n)} {more.format(n=2 * n + 1)}" for n in range(1, paragraphs))
    return Text(title, (notice, *further))
