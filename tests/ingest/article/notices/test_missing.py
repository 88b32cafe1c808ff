"""Pages that say "not found" with the status 200, and reports of things not found."""

import pytest

NOTICES = {
    "nb": "<h1>Oi, her var det tomt</h1><p>Saken du leter etter er flyttet eller slettet. Prøv søket vårt.</p>",
    "nl": "<div><h2>Helaas</h2><div>De pagina die u zoekt bestaat niet meer of is verplaatst naar elders.</div></div>",
    "pt": "<main><b>Erro 404</b><h1>Algo correu mal</h1><p>Volte ao início para ver as últimas notícias.</p></main>",
    "fi": "<h1>404 – Hups</h1><p>Etsimääsi sivua ei valitettavasti löytynyt. Siirry etusivulle tai kokeile hakua.</p>",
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
