"""Time searches and today's events on a filled database.

    export NEWSRAKE_HOME=/tmp/large
    python -m benchmarks.fill 1000000 data/categories/{bbc_en,norec_vg_no}.jsonl
    python -m benchmarks.search_scale

Each query is asked twice: for a page of 25 with the total, as the command line, the dashboard and the API do, and in
SQL for the best 25. Each figure is the median and the slowest of five tries, after one that warms the cache.
"""

from datetime import UTC, datetime, timedelta
from functools import partial

from benchmarks.common import command_line
from benchmarks.queries import measure
from schema.database import rows
from schema.search.articles import find
from schema.search.events import find_events
from schema.search.selection import Search
from schema.search.suggestions import suggestions
from worker.servers.connect import database

QUERIES = ["rare7", "Blair", "government", "filmene", "said", "oil prices", '"prime minister"']
BEST = "SELECT * FROM newsrake.search(:query) ORDER BY score DESC LIMIT 25"

if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("queries", nargs="*", metavar="QUERY", default=QUERIES)
    arguments = parser.parse_args()
    with database() as engine, engine.connect() as db:
        for query in arguments.queries:
            measure(f"{query}, in {find(db, Search(query)).total:,} articles", partial(find, db, Search(query)))
            measure("    in SQL", partial(rows, db, BEST, query=query))
        today = Search(since=datetime.now(UTC) - timedelta(days=1))
        measure(f"today's events, of {find_events(db, today).total:,}", partial(find_events, db, today))
        measure("suggestions for gov", partial(suggestions, db, "gov"))
