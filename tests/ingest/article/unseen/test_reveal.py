"""Text that a script would move or reveal, and text that only screen readers get."""

import pytest

FOLDED = [
    ("en", '<article>{h1}{a}<button>Go on</button><div class="rest" style="display:none">{b}</div></article>'),
    ("de", '{h1}<div class="t">{a}</div><a href="#">Mehr</a><section hidden><div class="t">{b}</div></section>'),
    (
        "es",
        """<div class="nota">{h1}{p0}{p1}<span class="ver">Ver más</span><div class="mas hidden"><div>{p2}</div>
        <div>{p3}</div><div>{p4}</div></div></div>""",
    ),
    (
        "nb",
        """<article>{h1}<div>{t0}</div><div>{t1}</div><div>{t2}</div><div>{t3}</div><button>Vis alt</button>
        <div id="resten" style="visibility: hidden; height: 0">{t4}</div></article>""",
    ),
    (
        "fr",
        """<main>{h1}<section>{p0}</section><label for="c">Lire la suite</label><input id="c" type="checkbox">
        <section hidden="until-found">{p1}{b}</section></main>""",
    ),
    ("sv", '{h1}<div class="brod">{a}<p hidden>{t2}</p><p hidden>{t3}</p><p hidden>{t4}</p><a href="#">Visa</a></div>'),
    (
        "de",
        """<article><header>{h1}</header><div class="text">{p0}<div class="ad">Anzeige</div>{p1}
        <div class="knopf">Ganzen Text zeigen</div>
        <div class="weiter" style="DISPLAY:NONE">{b}</div></div></article>""",
    ),
    ("en", '<article>{h1}{a}<template x-if="open"><div>{b}</div></template></article>'),
    (
        "nb",
        """<main>{h1}<div>{a}{p2}</div><div><a role="button">Fortsett å lese</a></div>
        <div class="read-more-content">{p3}{p4}</div></main>""",
    ),
    ("es", "<article>{h1}{p0}<details><summary>Seguir leyendo</summary>{p1}{b}</details></article>"),
    (
        "fr",
        '{h1}<div class="corps">{a}<div id="suite" hidden><h2>Le coût</h2></div><div hidden>{b}</div></div>',
    ),
    ("sv", '<section>{h1}{p0}<div aria-expanded="false"><div class="hide">{p1}{p2}</div></div>{p3}{p4}</section>'),
]
MOVED = [
    (
        "fr",
        """<main>{h1}{a}<!--$?--><template id="B:0"></template><!--/$--></main><div>Plan du site</div>
        <div hidden id="S:0">{b}</div><script>$RC("B:0","S:0")</script>""",
    ),
    (
        "sv",
        """<div>{h1}<div id="text">{p0}</div></div><template id="senare">{p1}{b}</template>
        <script>document.querySelector('#text').append(document.querySelector('#senare').content)</script>""",
    ),
    (
        "de",
        """<body><div id="app">{h1}<template id="P:1"></template></div><div hidden id="S:1">{a}<template id="P:2">
        </template></div><script>$RS("S:1","P:1")</script>
        <div hidden id="S:2">{b}</div><script>$RS("S:2","P:2")</script>""",
    ),
    ("en", '{h1}<story-body><template shadowrootmode="open"><style>p{margin:0}</style>{p}</template></story-body>'),
]


@pytest.mark.parametrize(("language", "page"), FOLDED + MOVED)
def test_what_a_script_would_show_is_read(news, story, page):
    assert news.text(story.fill(page)) == story.lines


@pytest.mark.parametrize("language", ["en"])
@pytest.mark.parametrize(
    "hidden",
    [
        "<div hidden><p>Thank you for signing up, your first letter will arrive on Friday.</p>"
        "<p>Something went wrong, so please check your address and try once more.</p></div>",
        "<template><p>{{ comment.text }} was written by {{ comment.name }} some time ago.</p>"
        "<p>This remark has been reported to the moderators of the site.</p></template>",
        "<div hidden><p>kAm%96 4@F?4:= G@E65 @? |@?52J E@ C63F:=5 E96 A:6C[ H9:49 2 DE@C>k^Am</p>"
        "<p>kAm(@C< H:== DE2CE :? E96 DAC:?8 2?5 D9@F=5 E2<6 6:89E66? >@?E9Dk^Am</p></div>",
    ],
)
def test_other_hidden_text_stays_out(news, story, hidden):
    assert news.text(story.fill(f"<article>{{h1}}{{p}}{hidden}</article>")) == story.lines


HINTS = [
    ("en", '<a href="/x">{}<span style="position:absolute;clip:rect(0 0 0 0)">, opens new tab</span></a>', ""),
    (
        "de",
        '<a href="/x">{}<span class="css-9q1"> (führt zu einem anderen Angebot)</span></a>',
        "<style>.css-9q1{border:0;height:1px;margin:-1px;overflow:hidden;position:absolute}</style>",
    ),
    ("sv", '<a href="/x"><span class="u-hiddenVisually">Extern sida: </span>{}</a>', ""),
    ("fr", '<a href="/x">{}</a><em style="position:absolute;left:-10000px"> (vous quittez le site)</em>', ""),
]


@pytest.mark.parametrize(("language", "link", "head"), HINTS)
def test_hints_for_screen_readers_stay_out(news, story, link, head):
    first, second, rest = story.lines[1].split(" ", 2)
    body = story.fill(f"{{h1}}{{p0}}<p>{first} {link.format(second)} {rest}</p>{{b}}")
    assert news.text(body, head) == story.lines


@pytest.mark.parametrize("language", ["nb"])
def test_the_folded_end_of_a_paragraph_is_read(news, story):
    last = '<p>{t3} <span id="dots">...</span><span id="more" style="display: none">{t4}</span></p>'
    assert news.text(story.fill("{h1}{a}{p2}" + last)) == (*story.lines[:3], " ".join(story.lines[3:]))
