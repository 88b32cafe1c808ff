"""The body and the lead."""

import pytest

H1 = "<h1>Pier to be rebuilt</h1>"
OTHER = "A sentence about something else entirely, which is long enough to pass for a paragraph of news."
LINKS = "".join(f'<li><a href="/n/{n}">Ferry fares will rise again in zone {n} next year</a></li>' for n in range(3))
CARDS = "".join(
    f'<div><h3><a href="/n/{n}">Ferry fares rise in zone {n}</a></h3><p>{OTHER}</p></div>' for n in range(9)
)


def test_the_first_paragraph_is_the_lead_when_none_is_marked(news):
    article = news.split()
    assert (article.lead, article.body) == (news.lines[0], "\n\n".join(news.lines[1:]))


@pytest.mark.parametrize(
    "lead",
    [
        '<p class="standfirst">{}</p>',
        '<div class="ArticleHeader_dek__x7Qp2">{}</div>',
        "<h2>{}</h2>",
        '<p class="byline">By Ann Lee</p><div class="ingress"><p>{}</p></div>',
        "<p>{}</p>",
    ],
)
def test_a_standfirst_in_the_header_is_the_lead(news, lead):
    header = f"<header>{H1}{lead.format('The pier will be rebuilt.')}</header>"
    article = news.split(f"{header}<div>{news.paragraphs()}</div>")
    assert (article.lead, article.body) == ("The pier will be rebuilt.", "\n\n".join(news.lines))


def test_the_description_points_to_the_lead_but_is_not_one(news):
    body = f"{H1}<div>Harbour</div><div>Boards back by summer of next year</div><div>{news.paragraphs()}</div>"
    found = news.split(body, '<meta name="description" content="Boards back by summer of next year">')
    assert found.lead == "Boards back by summer of next year"
    assert news.text(head='<meta name="description" content="All the news of the coast, every day.">') == news.lines


def test_two_short_paragraphs_appear_once_each(news):
    body = "<main><article><h1>Vote</h1><p>The pier will be rebuilt.</p><p>Work starts in May.</p></article></main>"
    head = '<meta name="description" content="The pier will be rebuilt.">'
    assert news.text(body, head) == ("The pier will be rebuilt.", "Work starts in May.")


def test_a_standfirst_that_the_story_repeats_appears_once(news):
    assert news.text(f'{H1}<p class="lead">{news.lines[0]}</p><div>{news.paragraphs()}</div>') == news.lines


@pytest.mark.parametrize("url", ["", "https://example.com/flash"])
def test_a_one_line_flash_is_an_article(news, url):
    article = news.split(f"<article>{H1}<p>More soon.</p></article><aside><ul>{LINKS * 4}</ul></aside>", url=url)
    assert (article.lead, article.body) == ("", "More soon.")


@pytest.mark.parametrize("paragraphs_each", [1, 2])
@pytest.mark.parametrize("wrapper", ["{}", "<div>{}</div>"])
def test_a_live_blog_is_one_article(news, paragraphs_each, wrapper):
    updates, expected = "", []
    for n in range(5):
        texts = [f"Update {n}.{k}: {news.lines[n]}" for k in range(paragraphs_each)]
        updates += f"<article><time>1{n}:00</time><h2>Ballot {n}</h2><p>{'</p><p>'.join(texts)}</p></article>"
        expected += [f"Ballot {n}", *texts]
    article = news.split(f"<main>{H1}<p>Follow the vote as it happens.</p>{wrapper.format(updates)}</main>")
    assert article.lead == "Follow the vote as it happens."
    assert [text for text in article.body.split("\n\n") if not text.endswith(":00")] == expected


@pytest.mark.parametrize(
    "inset",
    [
        f"<div><h3>More stories</h3><ul>{LINKS}</ul></div>",
        f"<h3>More stories</h3><ul>{LINKS}</ul>",
        f"<section><h2>More stories</h2>{CARDS}</section>",
        f"<aside><p>{OTHER}</p></aside>",
        f"<figure><img src=a.jpg><figcaption>{OTHER}</figcaption></figure>",
        f"<div><img src=a.jpg><p>{OTHER}</p></div>",
        f'<p class="wp-caption-text">{OTHER}</p>',
        f'<div class="share-bar"><p>{OTHER}</p></div>',
        f"<div><p>{OTHER}</p><form><input type=email></form></div>",
        f'<p style="display: none">{OTHER}</p>',
        f"<script>document.write('<p>{OTHER}</p>')</script><!-- <p>{OTHER}</p> -->",
        "<p>Advertisement</p>",
        f'<blockquote class="twitter-tweet"><p>{OTHER}</p>— Ann (@ann) May 3, 2024</blockquote>',
        f"<p><img src=a.jpg></p><p><em>{OTHER}</em></p>",
        f"<div>{OTHER} (Photo: Ann Lee)</div>",
        '<p><b>Read more:</b> <a href="/ferry">Ferry fares will rise again next year</a></p>',
        '<p>Never miss a tide: <a href="/mail">get our weekly newsletter</a> and start the weekend informed.</p>',
    ],
)
def test_what_is_set_into_the_story_stays_out(news, inset):
    assert news.text(f"<article>{H1}{news.paragraphs(0, 3)}{inset}{news.paragraphs(3)}{inset}</article>") == news.lines


@pytest.mark.parametrize(
    "layout",
    [
        '<div class="has-sidebar"><div class="ad-layout">{h1}<div>{a}{b}</div></div></div>',
        '{h1}<div class="row"><div class="text">{a}</div></div><div class="row"><div class="text">{b}</div></div>',
        '<article class="tag-cookies category-comment">{h1}{a}{b}</article>',
        '{h1}<div class="paywall">{a}{b}</div>',
        "<article>{h1}<div>{a}<div><div>{b}</div></div></div></article>",
        '<form id="aspnetForm"><input type=hidden><table><tr><td>{h1}{a}{b}</td><td>Weather</td></tr></table></form>',
        '<div hidden id="S:1">{h1}{a}{b}</div>',
        "{h1}<story-text>{a}{b}</story-text>",
        '{h1}<div id="ad6ed79d">{a}</div><div id="b41c">{b}</div>',
        "{h1}<div>{a}<embed src=film.swf>{b}</div>",
    ],
)
def test_the_story_is_found_in_any_layout(news, layout):
    assert news.text(layout.format(h1=H1, a=news.paragraphs(0, 3), b=news.paragraphs(3))) == news.lines


@pytest.mark.parametrize(
    "form", ["{}<br><br>", "{}<br>\n", "<div>{}</div>", '<div class="block"><div><p>{}</p></div></div>', "<p>{}"]
)
def test_paragraphs_are_found_in_any_markup(news, form):
    assert news.text(f"{H1}<div>{news.paragraphs(form=form)}</div>") == news.lines


@pytest.mark.parametrize(
    "after",
    [
        '<div id="comments">{}</div>',
        "<article><h1>Ferry fares rise</h1>{}</article>",
        '<div class="sidebar">{}</div>',
        "<footer>{}</footer>",
    ],
)
def test_longer_prose_after_the_story_is_not_taken_for_it(news, after):
    longer = "".join(f"<p>{n}. {OTHER}</p>" for n in range(12))
    assert news.text(f"<article>{H1}{news.paragraphs()}</article>{after.format(longer)}") == news.lines


def test_subheadings_lists_quotations_and_tables_stay_in_order(news):
    parts = "<h2>The cost</h2><ul><li>Piles</li><li>Deck</li></ul><blockquote><p>At last.</p></blockquote>"
    parts += "<table><tr><td>Loan</td><td>4m</td></tr></table>"
    text = news.text(f"<article>{H1}{news.paragraphs(0, 3)}{parts}{news.paragraphs(3)}</article>")
    assert text == (*news.lines[:3], "The cost", "Piles", "Deck", "At last.", "Loan 4m", *news.lines[3:])


def test_inline_markup_neither_parts_nor_joins_words(news):
    line = '<p><span class="drop">T</span>he <a href="/m">mayor</a> <em>spoke</em>, and the hall<br>fell silent.</p>'
    assert news.text(f"{H1}{line}{news.paragraphs()}")[0] == "The mayor spoke, and the hall fell silent."


def test_short_chinese_paragraphs_count_as_prose(news):
    lines = ("市政府今天宣布修建新的跨海大桥，全长十二公里。", "跨海大桥将于明年开工，预计三年之后建成通车。")
    article = news.split(f"<h1>新桥</h1><div><p>{lines[0]}</p><p>{lines[1]}</p></div>")
    assert (article.lead, article.body, article.language) == (*lines, "zh")


def test_a_page_that_scripts_fill_in_gives_its_json_ld_text(news):
    head = news.json_ld(headline="Pier to be rebuilt", articleBody="\n".join(news.lines))
    assert news.text('<div id="app"></div>', head) == news.lines


def test_trafilatura_reads_what_the_quick_way_cannot(news):
    text = news.text(
        f'<article><div class="entry-content">{news.paragraphs(form="<p class=meta>{}</p>")}</div></article>'
    )
    assert text == news.lines


@pytest.mark.parametrize("fold", ['class="read-more"', "hidden"])
def test_the_folded_rest_of_a_story_is_kept(news, fold):
    rest = [f"{n}. {line}" for n in range(3) for line in news.lines]
    body = f"{H1}<div>{news.paragraphs()}<div {fold}><p>{'</p><p>'.join(rest)}</p></div></div>"
    assert news.text(body) == (*news.lines, *rest)


def test_json_ld_vouches_for_a_part_that_stands_far_off(news):
    body = f"<article>{H1}{news.paragraphs(0, 4)}</article><div>{news.paragraphs(4, form='<p class=b>{}</p>')}</div>"
    assert news.text(body) == news.lines[:4]
    assert news.text(body, news.json_ld(articleBody=" ".join(news.lines))) == news.lines


def test_trafilatura_is_asked_when_most_prose_under_the_headline_was_set_aside(news):
    body = f"<article>{H1}{news.paragraphs(5)}<div>{news.paragraphs(0, 5, '<p class=meta>{}</p>')}</div></article>"
    assert set(news.text(body)) == set(news.lines)
