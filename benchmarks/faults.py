"""Kill workers, the service, Valkey and PostgreSQL at random during a run, and compare the end with a calm run's.

python -m benchmarks.faults --articles 10000 --kills 50
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import command_line
from tests.faults import run_under_fire, state_of
from tests.harness import Newsrake
from tests.publisher import Publisher

HOSTS = 20


def main():
    parser = command_line(__doc__)
    parser.add_argument("--articles", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with Publisher(HOSTS) as site, TemporaryDirectory() as one, TemporaryDirectory() as two:
        feeds = [site.feed(*site.stories(range(n, args.articles, HOSTS), n), host=n) for n in range(HOSTS)]
        with Newsrake(Path(one)) as calm:
            calm("db", "url")
            calm("run", "--once", *feeds)
            expected = state_of(calm)
        with Newsrake(Path(two)) as stormy:
            began = time.monotonic()
            kills, stall = run_under_fire(stormy, feeds, args.articles, args.kills, args.seed)
            found = state_of(stormy)
    print(f"kills: {dict(kills)}; {time.monotonic() - began:.0f} s in all; longest recovery {stall:.1f} s")
    print(f"articles: {len(found['articles'])}; counted: {found['corpus']}")
    for name, value in expected.items():
        print(f"{name}: {'the same' if found[name] == value else 'DIFFERENT'}")
    sys.exit(found != expected or len(found["articles"]) != args.articles)


if __name__ == "__main__":
    main()
