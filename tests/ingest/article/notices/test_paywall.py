"""Offers that cut a story short, in many wordings, and those that do not."""

import pytest

OFFERS = [
    (
        "sv",
        """<section class="z7"><h3>Hela artikeln väntar</h3><div>Prova Broviks Tidning digitalt i tre månader för
        29 kr och följ allt som händer där du bor.</div><ul><li>Alla nyheter</li><li>E-tidningen</li></ul>
        <a href="/erbjudande">Kom igång</a><div>Har du redan ett konto? <a href="/konto">Logga in</a></div>
        </section>""",
    ),
    (
        "fr",
        """<p><strong>La suite est réservée à nos lecteurs fidèles.</strong></p><p>Profitez de tous nos contenus en
        illimité pour 1 € le premier mois, sans engagement.</p><p><a href="/offres/abonnement">J'en profite</a></p>""",
    ),
    (
        "de",
        """<div class="c-77"><span>SB+</span><p>Sie möchten wissen, wie es weitergeht? Mit dem Digitalpaket lesen Sie
        alle Beiträge aus Ihrer Region.</p><table><tr><td>Monat</td><td>9,90 €</td></tr></table>
        <button>Bestellen</button>
        <p>Schon Kunde? <a href="/sso">Hier anmelden</a></p></div>""",
    ),
    (
        "es",
        """<form action="/pago"><h4>Hazte socio y no te pierdas el final</h4><p>El buen periodismo cuesta dinero y
        depende de lectores como tú, desde 5 euros al mes.</p><a href="/entrar">Ya tengo cuenta</a></form>""",
    ),
]


@pytest.mark.parametrize(("language", "offer"), OFFERS)
@pytest.mark.parametrize(
    "layout", ["<article>{h1}{a}OFFER</article>", "<main>{h1}<div>{a}</div><div>OFFER</div></main>"]
)
def test_a_stub_is_partial_and_has_no_sales_text(news, story, offer, layout):
    article = news.split(story.fill(layout.replace("OFFER", offer)))
    assert (article.lead, article.body, article.partial) == (*story.lines[:2], True)


@pytest.mark.parametrize("language", ["en"])
@pytest.mark.parametrize(
    "after",
    [
        """<div><h3>Did you like this story?</h3><p>Become a member for £3 a month and keep our work free for all.</p>
        <a href="/subscribe">Join</a></div>""",
        '<div><div><a href="/subscribe">Subscribe</a></div><div><a href="/login">Log in</a></div></div>',
    ],
)
def test_an_appeal_or_a_menu_under_a_whole_brief_is_no_paywall(news, story, after):
    article = news.split(story.fill(f"<article>{{h1}}{{a}}{after}</article>"))
    assert (article.lead, article.body, article.partial) == (*story.lines[:2], False)


def test_a_report_on_subscriptions_is_whole(news):
    lines = (
        "Strømmetjenesten setter opp prisen på sitt billigste abonnement til 129 kroner i måneden fra april.",
        "Abonnenter som deler konto med andre, må dessuten betale 49 kroner for hver ekstra tilgang.",
        "– Du kan si opp abonnementet når du vil, sier en talsperson.",
    )
    article = news.split("<h1>Dyrere å se film</h1>" + "".join(f"<p>{line}</p>" for line in lines))
    assert (article.text, article.partial) == ("\n\n".join(lines), False)


@pytest.mark.parametrize("language", ["de"])
@pytest.mark.parametrize(("words", "partial"), [(900, True), (35, False), (215, False)])
def test_a_story_far_below_its_stated_word_count_is_partial(news, story, words, partial):
    assert news.split(story.fill("{h1}{a}"), news.json_ld(wordCount=words)).partial is partial
