"""Teasers, biographies and further stories that share the story's box."""

import pytest


def cards(other, form):
    return "".join(form.format(n=n, text=text) for n, text in enumerate(other.lines[:3]))


TEASERS = [
    ("en", "", '<div><a href="/q{n}"><h4>Story {n}</h4></a><p>{text}</p></div>'),
    (
        "es",
        '<p><em>Te puede interesar también esto: <a href="/otra">El alcalde dimite hoy</a></em></p>',
        '<h3><a href="/n/{n}">Otra noticia {n}</a></h3><p>{text}</p>',
    ),
    (
        "nb",
        '<div><span>Aktuelt</span> <a href="/b">Bakeriet i bygda vant prisen for tredje gang</a></div>',
        '<section><a href="/s/{n}"><img src="b.jpg"></a><h5>Sak {n}</h5><div>{text}</div></section>',
    ),
    (
        "de",
        '<ul><li>► <a href="/b">Bäckerei gewinnt schon wieder den Preis</a></li></ul>',
        '<p><a href="/s/{n}"><b>Meldung {n}</b></a><br>{text}</p>',
    ),
]


@pytest.mark.parametrize(("language", "inset", "card"), TEASERS)
def test_teasers_stay_out(news, story, other, inset, card):
    body = story.fill(f"<article>{{h1}}{{a}}{inset}{{b}}<h2>+++</h2>{cards(other, card)}</article>")
    assert news.text(body) == story.lines


@pytest.mark.parametrize("language", ["en"])
def test_a_list_of_places_with_links_to_their_own_sites_stays(news, story):
    items = "".join(f'<h2><a href="https://inn{n}.example.org/">Inn {n}</a></h2>{{p{n}}}' for n in (2, 3, 4))
    text = news.text(story.fill(f"<article>{{h1}}{{a}}{items}</article>"))
    assert text == (*story.lines[:2], "Inn 2", story.lines[2], "Inn 3", story.lines[3], "Inn 4", story.lines[4])


NEXT_STORIES = [
    ("nb", "<main>{h1}{p}NEXT</main>", "<hr>{h1}{p}"),
    (
        "fr",
        '<div class="bloc">{h1}<div class="txt">{p}</div></div>NEXT',
        '<div class="bloc"><h2>{title} at last</h2><div class="txt">{p}</div></div>',
    ),
    ("sv", "<main><article>{h1}{p}NEXT</article></main>", '<article class="nasta"><h2>{title}</h2>{p}</article>'),
    ("es", '<div id="lista"><div>{h1}{p}</div>NEXT</div>', '<div>{h1}<span class="fecha">Ayer</span>{p}</div>'),
]


@pytest.mark.parametrize(("language", "page", "appended"), NEXT_STORIES)
def test_a_next_story_stays_out(news, story, other, page, appended):
    assert news.text(story.fill(page).replace("NEXT", other.fill(appended))) == story.lines


@pytest.mark.parametrize("language", ["de"])
@pytest.mark.parametrize("heading", ["Die Kosten", "Wärmepumpe am Klärwerk macht Arbeit"])
def test_an_h1_may_be_a_subheading(news, story, heading):
    text = news.text(story.fill(f"<main>{{h1}}{{a}}<h1>{heading}</h1>{{b}}</main>"))
    assert text == (*story.lines[:2], heading, *story.lines[2:])


BIOGRAPHIES = [
    ("en", "<div><p>Ada Berg has written about harbours for twenty years, and lives on a boat.</p></div>"),
    (
        "sv",
        """<section><a href="/skribent/ab" rel="author"><img src="a.jpg"></a>
        <p>Bevakar trafik och resor sedan länge.</p>
        <p>Hon är uppvuxen i norr och har tidigare arbetat på radion i tio år.</p></section>""",
    ),
    ("de", "<hr><p><i>Ada Berg, Jahrgang 1980, berichtet seit zwölf Jahren über Energie und lebt am See.</i></p>"),
    (
        "fr",
        """<div class="b2"><img src="a.jpg"><div><b>Ada Berg</b></div><div>Journaliste depuis vingt ans, elle couvre
        la vie locale et a publié deux romans.</div></div>""",
    ),
]


@pytest.mark.parametrize(("language", "biography"), BIOGRAPHIES)
def test_the_writers_biography_stays_out(news, story, biography):
    head = '<meta name="author" content="Ada Berg">'
    assert news.text(story.fill(f"<article>{{h1}}{{p}}{biography}</article>"), head) == story.lines


@pytest.mark.parametrize(("language", "biography"), BIOGRAPHIES)
def test_a_biography_alone_is_no_story(news, story, biography):
    head = '<meta name="author" content="Ada Berg">'
    assert news.reason(story.fill(f"<article>{{h1}}<div id=app></div>{biography}</article>"), head) == "no_text"


@pytest.mark.parametrize("language", ["en"])
@pytest.mark.parametrize(
    ("ending", "stays"),
    [
        ("Write to Ada Berg at ada@example.com, or follow her at @adaberg.", False),
        ("The council first gave the news on its account, @piertown, late on Monday.", True),
        ('The plans were drawn by <a href="/profile/lee">the architect</a> who built the lifeboat station.', True),
    ],
)
def test_a_last_paragraph_goes_only_if_it_is_about_the_writer(news, story, ending, stays):
    paragraphs = "".join(f"<div class=row><p>{line}</p></div>" for line in (*story.lines, ending))
    text = news.text(story.fill(f"<article>{{h1}}{paragraphs}</article>"), '<meta name="author" content="Ada Berg">')
    assert (text[:5], len(text)) == (story.lines, 5 + stays)
