"""Events by the commands alone, and the manual's queries."""

import json
import re
from datetime import UTC, datetime, timedelta

from tests.harness import ROOT, eventually
from tests.publisher import page

REPORTS = [
    (
        "nb",
        "Ras stenger E16 ved Vaksdal",
        "Et stort steinras har stengt E16 ved Vaksdal. Vegvesenet sier at en geolog skal undersøke raset før veien "
        "kan åpne. Bilistene må kjøre om Kvamskogen, og ingen ble skadet i raset.",
    ),
    (
        "nb",
        "Styringsrenten holdes uendret",
        "Norges Bank holder styringsrenten uendret. Sentralbanksjefen sier at prisveksten fortsatt er for høy, og at "
        "renten trolig blir liggende ut året. Kronen styrket seg etter beslutningen.",
    ),
    (
        "nn",
        "E16 stengd etter steinras i Vaksdal",
        "Det gjekk eit ras over E16 i Vaksdal i morgontimane. Ein geolog frå Vegvesenet er på veg til raset, og det "
        "er ikkje venta at vegen opnar i dag. Det er omkøyring via Kvamskogen.",
    ),
    (
        "nb",
        "Norges Bank rører ikke renten",
        "Økonomene fikk rett da Norges Bank la fram sin beslutning torsdag: styringsrenten blir ikke endret. "
        "Prisveksten og den svake kronen bekymrer sentralbanksjefen, som ikke vil love noe kutt.",
    ),
]


def report(n):
    language, title, body = REPORTS[n]
    return {"language": language, "title": title, "lead": body.partition(". ")[0] + ".", "body": body}


def test_import_and_run_once_return_with_events_and_a_service_keeps_up(newsrake, site):
    published = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    rows = [report(n) | {"url": f"https://paper{n}.example/news", "published": published} for n in (0, 1)]
    (newsrake.folder / "articles.jsonl").write_text("\n".join(map(json.dumps, rows)))
    newsrake("import", "articles.jsonl")
    slide, rate = newsrake.column("SELECT event_id FROM articles ORDER BY url")
    assert slide and rate and slide != rate

    newsrake("run", "--once", site.feed(site.put("/ras", page(report(2)))), workers=1)
    assert newsrake.column("SELECT event_id FROM articles WHERE language = 'nn'") == [slide]
    today, one_event = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/events.md").read_text(), re.S)
    assert [(event["id"], event["sources"]) for event in newsrake.sql(today)] == [(slide, 2), (rate, 1)]
    assert [row["title"] for row in newsrake.sql(one_event.replace("42", str(slide)))] == [REPORTS[0][1], REPORTS[2][1]]

    newsrake.start("run", site.feed(site.put("/rente", page(report(3)), 1), host=1), workers=1)
    eventually(lambda: newsrake.count(f"articles WHERE event_id = {rate}") == 2)
