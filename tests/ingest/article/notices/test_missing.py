"""Pages that say "not found" with the status 200, and reports of things not found."""

import pytest

from ingest.article.split import split
from ingest.errors import NotArticleError
from ingest.web.page import Page

NOTICES = {
    "nb": "<h1>Oi, her var det tomt</h1><p>Saken du leter etter er flyttet eller slettet. Prøv søket vårt.</p>",
    "nl": "<div><h2>Helaas</h2><div>De pagina die u zoekt bestaat niet meer of is verplaatst naar elders.</div></div>",
    "pt": "<main><b>Erro 404</b><h1>Algo correu mal</h1><p>Volte ao início para ver as últimas notícias.</p></main>",
    "fi": "<h1>404 – Hups</h1><p>Etsimääsi sivua ei valitettavasti löytynyt. Siirry etusivulle tai kokeile hakua.</p>",
    "es": "<h1>Te has perdido</h1>"
    "<p>Parece que aquí no hay nada. Puede que el enlace esté roto; prueba en la portada.</p>",
    "sv": "<main><h2>Nu blev det fel</h2>"
    "<p>Vi har letat överallt men hittar inte det du söker. Gå till startsidan.</p>",
    "it": "<h1>Contenuto non disponibile</h1><p>L'articolo richiesto potrebbe essere stato rimosso dall'archivio.</p>",
    "da": "<div><h1>Hovsa!</h1>"
    "<p>Det ser ud til, at linket ikke virker længere. Du kan gå til forsiden i stedet.</p></div>",
    "fr": "<section><h2>Vous faites fausse route</h2><p>Il n'y a plus rien à cette adresse. Retournez à l'accueil.</p>",
    "de": "<h1>Das ging daneben</h1>"
    "<div>Unter dieser Adresse gibt es leider nichts. Vielleicht hilft unsere Suche.</div>",
    "nn": "<h1>Her har det skjedd noko</h1><p>Me finn diverre ikkje det du bad om. Prøv eit søk.</p>",
    "en": "<h1>Well, this is awkward</h1>"
    "<p>That address doesn't lead anywhere. Our front page may get you on track.</p>",
}


@pytest.mark.parametrize("notice", NOTICES)
def test_a_page_that_says_it_is_missing_is_gone(news, notice):
    assert news.reason(NOTICES[notice]) == "gone"


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (
            "Savnet turgåer ikke funnet",
            "Siden mandag har politiet ikke funnet spor etter mannen, og søket trappes ned.",
        ),
        ("Ministerium löscht Seite", "Die Seite mit den Messwerten wurde entfernt und ist nicht mehr verfügbar."),
        ("Route 404 reopens", "The road was closed for a week after a landslide took away one of its lanes."),
    ],
)
def test_a_report_of_something_missing_is_an_article(news, title, text):
    assert news.text(f"<h1>{title}</h1><p>{text}</p>") == (text,)


def test_a_page_that_is_away_for_now_is_not_called_gone(news):
    text = "Vi beklager, siden er ikke tilgjengelig akkurat nå. Prøv igjen om litt."
    assert news.text(f"<h1>Teknisk arbeid</h1><p>{text}</p>") == (text,)


BRIEF = b"<html><body><h1>Pier shuts after storm</h1><p>The pier is shut until Friday, the council said.</p>"


@pytest.mark.parametrize(
    ("asked", "reached"), [("/a/404", "/a/404"), ("/news/404.html", "/news/404.html"), ("/?p=404", "/archives/404/")]
)
def test_a_story_may_have_the_number_404(asked, reached):
    page = Page(BRIEF, f"https://example.com{reached}", requested_url=f"https://example.com{asked}")
    assert split(page).title == "Pier shuts after storm"


@pytest.mark.parametrize(("asked", "reached"), [("/a/17", "/en/404"), ("/a/4040", "/404"), ("/404.html", "/404.html")])
def test_a_short_page_at_the_address_of_errors_is_gone(asked, reached):
    with pytest.raises(NotArticleError, match="not found"):
        split(Page(BRIEF, f"https://example.com{reached}", requested_url=f"https://example.com{asked}"))
