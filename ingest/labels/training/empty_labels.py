"""Publishers' labels that say nothing of an article's subject."""

import re

# As `tidying.key_of` folds them.
GENERAL = frozenset(
    label.strip()
    for labels in (
        "news, latest, latest news, breaking, breaking news, top news, top stories, top story, headlines, home",
        "home page, homepage, front page, frontpage, featured, general, general news, article, articles, story",
        "stories, all, all news, main, default, other, misc, miscellaneous, uncategorized, uncategorised, rss, feed",
        "none, null, nan, undefined, unknown, n/a, na, premium, plus, pluss",
        "nyheter, nyhet, nyhende, nyheiter, siste nytt, siste, forside, forsiden, framside, hjem, toppsaker, annet",
        "diverse, generelt, artikkel, artikler, ukategorisert, nyheder, seneste nyt, ikke kategoriseret",
        "senaste nytt, startsida, övrigt, okategoriserad, okategoriserade, uutiset, etusivu, yleinen, fréttir",
        "nachrichten, aktuell, aktuelles, startseite, schlagzeilen, allgemein, sonstiges, nieuws, algemeen",
        "geen categorie, actualité, actualités, actu, accueil, à la une, non classé, noticias, últimas noticias",
        "actualidad, portada, inicio, sin categoría, notícias, últimas notícias, geral, sem categoria, notizie",
        "ultime notizie, primo piano, senza categoria, wiadomości, aktualności, bez kategorii, zprávy, hírek, știri",
        "haberler, haber, genel, berita, новости, главная, без рубрики, новини",
        "ειδήσεις, أخبار, 新闻, 新聞, ニュース, 뉴스",
    )
    for label in labels.casefold().split(",")
)
SITE_SHARE = 0.8
"""A label that only resembles the site's name must also be on this share of the site's articles."""
_WORD = re.compile(r"[^\W_]+")
_HOST = re.compile(r"(?:[\w-]+\.)*?(?P<name>[\w-]+)(?:\.(?:com?|org|net|gov|ac))?\.\w+")


def names_site(label: str, source: str, share: float) -> bool:
    """Say whether a folded label is the name of a source, which is a host or a publisher's name.

    `share` is the part of the source's articles that have the label.
    """
    # What stands before a host's name may be a section, as in sport.example.no.
    host = _HOST.fullmatch(source)
    words, name = _words(label), "".join(_words(host["name"] if host else source))
    if not words or not name:
        return False
    written = "".join(words)
    if written in (name, name.removeprefix("the"), "".join(_words(source))):
        return True
    initials = "".join(word[0] for word in words[:-1])
    shortened = len(words) > 1 and name in (initials + words[-1], initials + words[-1][0])
    return share >= SITE_SHARE and (shortened or name in words)


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in ("the", "www")]
