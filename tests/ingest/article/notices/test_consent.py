"""Requests for consent, in many wordings, and reports that are none."""

import pytest

from ingest.feeds.entry import Entry

WALLS = {
    "sv": """<section><h2>Ditt val spelar roll</h2><div>För att sajten ska fungera placerar vi kakor i din webbläsare.
        Med ditt godkännande delar vi även uppgifter med utvalda partner så att annonserna blir mer relevanta.</div>
        <div>Inställningarna går att ändra när som helst.</div><a href="#" role="button">Okej</a></section>""",
    "fr": """<main><h1>Le respect de votre vie privée est notre priorité</h1><p>Avec votre accord, nos 84 partenaires
        déposent des traceurs afin de mesurer l'audience et de proposer des publicités adaptées.</p>
        <form><input type="submit" value="Continuer"></form></main>""",
    "de-or-pay": """<div><h1>Willkommen beim Seeboten</h1><div><h2>Mit Werbung lesen</h2><p>Besuchen Sie unser Angebot
        wie gewohnt mit Werbung und Tracking. Ihre Zustimmung ist jederzeit widerrufbar.</p>
        <button>Weiter</button></div>
        <div><h2>Pur lesen</h2><p>Ganz ohne Werbetracking und praktisch werbefrei für 2,99 € im Monat.</p></div>
        <p>Für die Nutzung mit Werbung verarbeiten wir mit 170 Partnern personenbezogene Daten.</p></div>""",
    "it-or-pay": """<table><tr><td><b>Scegli come leggerci</b><br><br>Il nostro giornale vive di pubblicità. Puoi
        accettare i cookie di profilazione e navigare gratis, oppure rifiutarli e abbonarti a 1 € al mese.<br><br>
        Potrai cambiare idea in ogni momento dalle impostazioni.</td></tr></table>""",
    "nl": """<div class="w"><img src="logo.svg"><span>Even dit: om deze site goed te laten werken en om advertenties
        op jouw interesses af te stemmen, plaatsen Kustkrant en derden cookies.</span><br><br><span>Klik op akkoord als
        je dat goed vindt, of pas je voorkeuren aan.</span><a class="k" href="/ok">Akkoord</a></div>""",
    "pt": """<article><h1>Damos valor à sua privacidade</h1><p>Armazenamos informações no seu dispositivo e tratamos
        dados pessoais, como identificadores únicos, para mostrar anúncios personalizados.</p><ul><li>Medir o desempenho
        dos conteúdos e da publicidade</li></ul><input type="checkbox"></article>""",
    "da-or-pay": """<h1>To måder at læse Kystavisen på</h1><dl><dt>Gratis</dt><dd>Du giver samtykke til, at dine
        oplysninger bruges til målrettede annoncer fra 96 samarbejdspartnere.</dd><dt>Betalt</dt><dd>For 39 kr. om
        måneden slipper du for cookies og reklamer.</dd></dl><button>Vælg</button>""",
    "nn": """<div><h3>Kva synest du er greitt?</h3><p>Me nyttar informasjonskapslar for å hugse vala dine og lage
        statistikk. Seier du ja, kan annonsørar vise deg tilpassa reklame.</p><button>Ja</button></div>""",
    "es": """<h1>Antes de seguir</h1><section><div>Almarza Medios y 640 empresas asociadas acceden a los datos de tu
        navegador para elaborar perfiles y ofrecerte publicidad. Pulsa aceptar o entra en configuración.</div>
        <div role="button">Aceptar</div></section>""",
}


@pytest.mark.parametrize("wall", WALLS)
def test_a_request_for_consent_is_a_consent_page(news, wall):
    assert news.reason(WALLS[wall]) == "consent_page"


@pytest.mark.parametrize("wall", WALLS)
def test_a_wall_that_keeps_the_storys_metadata_is_a_consent_page(news, wall):
    head = news.json_ld(headline="Pier to be rebuilt", datePublished="2026-03-02")
    assert news.reason(WALLS[wall], head, Entry(news.url, "Pier to be rebuilt")) == "consent_page"


@pytest.mark.parametrize("language", ["nb"])
def test_a_longer_request_with_no_telling_class_does_not_hide_the_story(news, story):
    request = (
        "<p>Vi og våre partnere bruker informasjonskapsler på enheten din til annonser og analyse, formål {}. Du kan "
        "når som helst trekke tilbake ditt samtykke i innstillingene, som du finner nederst på alle sider.</p>"
    )
    body = f"{{h1}}<div><div class=x1>{{p0}}{{p1}}{{p2}}</div></div><section>{''.join(map(request.format, range(7)))}"
    assert news.text(story.fill(body)) == story.lines[:3]


REPORTS = {
    "nb": """<h1>Tilsynet refser nettbutikker</h1><p>Datatilsynet mener at seks nettbutikker har brukt
        informasjonskapsler til sporing og annonser uten samtykke, og delt personopplysninger med partnere.</p>
        <p>– Vi ser at du som kunde ikke får et reelt valg, sier direktøren.</p><button>Del</button>""",
    "de": """<h1>Gericht kippt Cookie-Banner</h1><p>Ein Verlag darf Tracking und Werbung nicht auf eine Einwilligung
        stützen, wenn das Ablehnen der Cookies schwerer ist als das Akzeptieren.</p>
        <p>„Wir prüfen das Urteil und schützen Ihre Daten“, teilte der Verlag mit.</p><button>Teilen</button>""",
}


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_on_consent_is_an_article(news, report):
    assert len(news.text(REPORTS[report])) == 2


def test_advice_on_cookies_that_its_entry_announces_is_an_article(news):
    title = "How to reject tracking cookies in your browser"
    text = "We tried the privacy settings of five browsers, so that you can reject tracking cookies and advertising."
    assert news.text(f"<h1>{title}</h1><p>{text}</p><button>Share</button>", entry=Entry(news.url, title)) == (text,)
