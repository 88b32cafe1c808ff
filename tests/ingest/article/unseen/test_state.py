"""Stories that are only in the data from which scripts build the page."""

import json
from html import escape

import pytest

BIOGRAPHY = (
    "<div class=k><p>Ada Berg has written about towns for twenty years, and has won two prizes for it.</p></div>"
)


def html_of(story):
    return story.fill("{p}")


def in_script(value, form='<script type="application/json">{}</script>'):
    return form.format(json.dumps(value).replace("<", "\\u003c"))


def as_html(story, other):
    records = [{"headline": each.title, "html": html_of(each)} for each in (other, story)]
    return in_script({"props": {"stories": records}})


def as_typed_blocks(story, other):
    blocks = [{"type": "text", "content": line} for line in story.lines]
    blocks.insert(2, {"type": "image", "content": other.lines[0]})
    state = {"headlines": {"basic": story.title}, "content_elements": blocks, "more": [{"title": other.title}]}
    return in_script(state, "<script>window.App=window.App||{{}};App.content={};App.start()</script>")


def as_spans_in_a_string(story, other):
    spans = [[{"_type": "span", "text": line[:20]}, {"_type": "span", "text": line[20:]}] for line in story.lines]
    state = {"post": {"title": story.title, "body": [{"_type": "block", "children": each} for each in spans]}}
    return in_script(json.dumps(state), "<script>window.__STATE__ = JSON.parse({})</script>")


def as_streamed_row(story, other):
    text = html_of(story)
    stream = f'1:I[7,[],""]\n2:T{len(text.encode()):x},{text}3:["$","div",null,{{"html":"$2"}}]\n'
    pieces = (stream[:300], stream[300:])
    return "".join(in_script([1, piece], "<script>self.__next_f.push({})</script>") for piece in pieces)


def as_attribute(story, other):
    paragraphs = [{"kind": "paragraph", "data": {"text": line}} for line in story.lines]
    state = {"props": {"sak": {"tittel": story.title, "innhold": paragraphs}}}
    return f'<div id="root" data-page="{escape(json.dumps(state))}"></div>'


def as_code(story, other):
    call = f"(function(a,b){{return {{data:[{{id:a,name:b,texte:{json.dumps(html_of(story))}}}]}}}})"
    return f'<script>window.__APP__={call}(7,"x")</script>'


def as_normalised_cache(story, other):
    nodes = [{"nodeType": "paragraph", "content": [{"nodeType": "text", "value": line}]} for line in story.lines]
    record = {"title": story.title, "cuerpo": {"json": {"nodeType": "document", "content": nodes}}}
    record["comments"] = [{"body": " ".join(other.lines * 2)}]
    return in_script({"ROOT_QUERY": {}, "Nota:41": record}, "<script>var cache = {};</script>")


def as_inert_script(story, other):
    return f'<script type="text/x-template" id="t"><section>{html_of(story)}</section></script>'


FORMS = [
    ("en", as_html),
    ("de", as_typed_blocks),
    ("sv", as_spans_in_a_string),
    ("es", as_streamed_row),
    ("nb", as_attribute),
    ("fr", as_code),
    ("es", as_normalised_cache),
    ("de", as_inert_script),
]


@pytest.mark.parametrize(("language", "form"), FORMS)
@pytest.mark.parametrize("shown", ["", BIOGRAPHY, "{p0}"], ids=["nothing", "biography", "opening"])
def test_the_story_is_taken_from_the_pages_data(news, story, other, form, shown):
    body = story.fill(f"<article>{{h1}}<div id=app></div>{shown}</article>") + form(story, other)
    assert news.text(body) == story.lines


@pytest.mark.parametrize("language", ["nb"])
def test_a_brief_is_not_replaced_by_another_story_in_the_data(news, story, other):
    state = in_script({"current": story.title, "next": {"title": other.title, "body": html_of(other)}})
    assert news.text(story.fill("{h1}{p0}") + state) == story.lines[:1]


@pytest.mark.parametrize("language", ["fr"])
def test_a_summary_that_the_markup_shows_stays_the_lead(news, story, other):
    summary = "Les halles ont retrouvé leurs clients."
    body = story.fill(f'{{h1}}<p class="chapo">{summary}</p>') + as_html(story, other)
    assert news.text(body) == (summary, *story.lines)


@pytest.mark.parametrize("language", ["en"])
@pytest.mark.parametrize("junk", ['{"a":' * 50_000, "[[" * 100_000, '="' + "x" * 300_000, "('" * 100_000])
def test_broken_data_is_passed_over(news, story, junk):
    assert news.text(story.fill("{h1}{p0}") + f"<script>rebuilt {junk}</script>") == story.lines[:1]
