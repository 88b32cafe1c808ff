"""Holding what is stored against the truth."""

from collections import Counter, defaultdict
from itertools import pairwise

from benchmarks.bad_week.serving import Web, teaser_of
from benchmarks.bad_week.watching import Article, Watcher, flat
from benchmarks.bad_week.world import HOUR, Site, Story

Findings = dict[str, list[str]]


def describe(web: Web, site: Site, story: Story) -> str:
    return f"{web.url(story.path, site.number)} ({story.kind} of hour {story.at / HOUR:.0f}; {site})"


def _describe_article(web: Web, sites: list[Site], article: Article) -> str:
    site = next((site for site in sites if article.url.startswith(web.url("/", site.number))), "the redirector")
    return f"{article.url} {article.title[:40]!r}, {len(article.text)} characters ({site})"


def faults_at_the_end(web: Web, sites: list[Site], watcher: Watcher) -> Findings:
    by_story = defaultdict[Story | None, list[Article]](list)
    for article in watcher.articles():
        by_story[watcher.story_of(article)].append(article)
    checks = ("missing", "stored twice", "with an outdated text or title", "marked as partial or as a copy")
    found: Findings = {f"stories {check}": [] for check in checks}
    for site in sites:
        for story in site.stories:
            articles, right = by_story[story], story.versions[-1].text
            failed = (
                not articles and not story.broken,
                len(articles) > 1,
                any((a.title, flat(a.text)) != (right.title, flat(*right.paragraphs)) for a in articles),
                any(article.partial or article.duplicate_of for article in articles),
            )
            for check, has_failed in zip(checks, failed, strict=True):
                if has_failed:
                    found[f"stories {check}"].append(describe(web, site, story))
    found["articles that are no story"] = [_describe_article(web, sites, article) for article in by_story[None]]
    return found


def faults_on_the_way(web: Web, sites: list[Site], watcher: Watcher) -> tuple[Findings, Counter[str]]:
    """Return the faults, and the counts of what is allowed for a while."""
    texts = (text for site in sites for story in site.stories for _, text in story.versions)
    teasers = {flat(*teaser_of(text).paragraphs) for text in texts}
    replaced, whole_teasers, false_updates, passing = [], [], [], Counter[str]()
    for history in watcher.histories.values():
        stories = [watcher.story_of(article) for article in history]
        for (earlier, later), article in zip(pairwise(stories), history[1:], strict=True):
            if earlier and later is not earlier:
                replaced.append(article)
        others = [article for article, story in zip(history, stories, strict=True) if not story]
        whole_teasers += [article for article in others if flat(article.text) in teasers and not article.partial]
        passing["teasers stored until the page came"] += any(flat(article.text) in teasers for article in others)
        passing["other pages stored for a while"] += any(flat(article.text) not in teasers for article in others)
        forms = max(len(history), len(stories[0].versions) if stories[0] else 0)
        if not others and watcher.updates[history[0].id] >= forms:
            false_updates.append(history[0])
    found = {
        "stories ever replaced by something else": replaced,
        "teasers not marked as partial": whole_teasers,
        "articles with updates that changed nothing": false_updates,
    }
    return {name: [_describe_article(web, sites, a) for a in articles] for name, articles in found.items()}, passing
