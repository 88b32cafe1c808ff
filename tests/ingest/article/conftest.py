import json
import re

import pytest

from ingest.article.split import split
from ingest.errors import NotArticleError
from ingest.web.page import Page


class Newsroom:
    """Makes an ordinary article page around the fragment under test."""

    url = "https://example.com/news/pier-to-be-rebuilt"
    lines = (
        "The council voted on Monday to rebuild the pier, which a storm tore from its piles two winters ago.",
        "Work will start in the spring and should take eighteen months, the harbour master told the meeting.",
        "Traders on the seafront said that their takings had fallen by a third since the boards were closed.",
        "The money will come from a coastal fund and from a loan that the town is to repay over thirty years.",
        "Two councillors voted against the plan because it leaves the old pavilion without a roof until later.",
        "Anglers have been promised a lower deck of their own, with steps that reach the water at any tide.",
    )

    def paragraphs(self, start=0, end=6, form="<p>{}</p>"):
        return "".join(map(form.format, self.lines[start:end]))

    def json_ld(self, **fields):
        return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **fields})}</script>'

    def html(self, body=None, head=""):
        body = f"<article><h1>Pier to be rebuilt</h1>{self.paragraphs()}</article>" if body is None else body
        menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("News", "Sport", "Weather", "Contact"))
        return f"<!doctype html><html><head>{head}</head><body><ul>{menu}</ul>{body}</body></html>"

    def split(self, body=None, head="", entry=None, **page):
        return split(Page(self.html(body, head).encode(), **{"url": self.url, **page}), entry)

    def text(self, *args, **kwargs):
        article = self.split(*args, **kwargs)
        return tuple(filter(None, (article.lead, *article.body.split("\n\n"))))

    def reason(self, *args, **kwargs):
        with pytest.raises(NotArticleError) as refusal:
            self.split(*args, **kwargs)
        return refusal.value.reason


@pytest.fixture(scope="session")
def news():
    return Newsroom()


class Story:
    """One story in one language. A page is a template in which {h1} is the headline, {p} all paragraphs as HTML,
    {p0} to {p4} one each, {a} the first two and {b} the rest; {t0} to {t4} and {title} are plain text."""

    def __init__(self, title, *lines):
        self.title, self.lines = title, lines

    def fill(self, template):
        html = [f"<p>{line}</p>" for line in self.lines]
        parts = {"h1": f"<h1>{self.title}</h1>", "title": self.title, "p": "".join(html)}
        parts |= {"a": "".join(html[:2]), "b": "".join(html[2:])}
        parts |= {f"p{n}": text for n, text in enumerate(html)} | {f"t{n}": text for n, text in enumerate(self.lines)}
        return re.sub(r"\{(\w+)\}", lambda found: parts.get(found[1], found[0]), template)


STORIES = {
    "en": Story("Pier to be rebuilt", *Newsroom.lines[:5]),
    "nb": Story(
        "Ny svømmehall åpner i Vikdal til høsten",
        "Den nye svømmehallen i Vikdal åpner i september, nesten to år senere enn kommunen hadde lovet innbyggerne.",
        "Bassenget blir femti meter langt, og får et stupetårn som klubben har ønsket seg siden åttitallet.",
        "Forsinkelsen skyldes leire i grunnen, som gjorde at entreprenøren måtte slå ned dobbelt så mange peler.",
        "Skolene får disponere anlegget hver formiddag, mens kveldene er satt av til trening og vanlig bading.",
        "Det gamle bygget ved torget skal rives, og tomta blir trolig solgt til boligformål i løpet av neste år.",
    ),
    "de": Story(
        "Stadtwerke bauen Fernwärme in Lindau aus",
        "Die Stadtwerke wollen die Fernwärme in Lindau bis zum Ende des Jahrzehnts auf drei weitere Viertel ausdehnen.",
        "Dafür soll am Klärwerk eine große Wärmepumpe entstehen, die dem gereinigten Abwasser Energie entzieht.",
        "Anwohner müssen sich auf gesperrte Straßen einstellen, weil rund elf Kilometer Rohre verlegt werden.",
        "Der Bund übernimmt vierzig Prozent der Kosten, den Rest finanziert das Unternehmen über Kredite.",
        "Die Opposition im Rat bezweifelt, dass sich genug Hausbesitzer für einen Anschluss entscheiden werden.",
    ),
    "fr": Story(
        "Le marché couvert de Valmont rouvre ses portes",
        "Le marché couvert de Valmont a rouvert samedi, après dix-huit mois de travaux sur sa charpente en fer.",
        "Une trentaine de commerçants ont retrouvé leur étal, et quatre maraîchers de la vallée les ont rejoints.",
        "La verrière, noircie depuis un incendie, a été démontée pièce par pièce puis nettoyée dans un atelier.",
        "Le chantier a coûté six millions, dont la moitié a été prise en charge par la région et le département.",
        "La mairie prévoit désormais de fermer aux voitures les deux rues voisines pendant toute la matinée.",
    ),
    "es": Story(
        "El puerto de Almarza estrena lonja de pescado",
        "El puerto de Almarza inauguró el martes una lonja de pescado que sustituye a la nave de los sesenta.",
        "Las subastas serán electrónicas, de modo que los compradores podrán pujar desde cualquier punto del país.",
        "La cofradía calcula que el precio del pulpo subirá una décima parte gracias a las nuevas cámaras de frío.",
        "Los armadores reclaman ahora el dragado de la bocana, donde dos barcos encallaron el invierno pasado.",
        "El edificio antiguo se convertirá en un museo dedicado a las mujeres que remendaban las redes.",
    ),
    "sv": Story(
        "Nattåget till Brovik får nya vagnar",
        "Nattåget till Brovik får nya vagnar nästa vinter, sedan regeringen beviljat pengar till ett inköp.",
        "Dagens sovkupéer byggdes för fyrtio år sedan och har stått stilla allt oftare när kylan slagit till.",
        "Varje hytt får egen dusch, och det blir också plats för cyklar och skidor i en särskild godsfinka.",
        "Hotellen i fjällen välkomnar beskedet, eftersom var tredje gäst numera väljer bort flyget.",
        "Restiden blir däremot oförändrad, då banan fortfarande saknar mötesspår på den norra sträckan.",
    ),
}


@pytest.fixture
def story(language):
    return STORIES[language]


@pytest.fixture
def other(language):
    """A story that has nothing to do with `story`."""
    return STORIES["en" if language != "en" else "de"]
