"""Text that a script would move or reveal, and text that only screen readers get."""

import pytest

FOLDED = [
    ("en", '<article>{h1}{a}<button>Go on</button><div class="rest" style="display:none">{b}</div></article>'),
    ("de", '{h1}<div class="t">{a}</div><a href="#">Mehr</a><section hidden><div class="t">{b}</div></section>'),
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
]


@pytest.mark.parametrize(("language", "link", "head"), HINTS)
def test_hints_for_screen_readers_stay_out(news, story, link, head):
    first, second, rest = story.lines[1].split(" ", 2)
    body = story.fill(f"{{h1}}{{p0}}<p>{first} {link.format(second)} {rest}</p>{{b}}")
    assert news.text(body, head) == story.lines
