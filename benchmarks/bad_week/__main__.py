"""Play a week of publishers' faults and killed processes against `newsrake run`, and count what came of it.

    python -m benchmarks.bad_week --seed 1

The calendar and `retry_seconds` run 1,440 times too fast, and the calendar stands still during a kill. Each feed is
polled every 6.7 s. `host_delay`, `lease_seconds` and `download_seconds` are a tenth of their defaults, and in a wait
each real second counts as ten, so the machine must not be overloaded.

A wait runs from when a poll finds the story, or should have, until SQL shows it, and each repeated request adds its
default retry wait. A publisher is healthy unless it asks for a delay or was at fault during the wait; backlogs are left
out. A host's back-off scales with `retry_seconds` and so counts for too little, unless `--slow-retries` is given.
"""

import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.bad_week import texts, waits
from benchmarks.bad_week.blows import KILLS, LONG_STOPS
from benchmarks.bad_week.clock import WAIT_SCALE
from benchmarks.bad_week.simulation import Form, Week
from benchmarks.bad_week.world import MINUTE
from benchmarks.common import command_line

MOST_PUBLISHERS, CASES_SHOWN = 250, 20


def listing(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.most_common()) or "none"


def in_minutes(real_seconds: float) -> str:
    return f"{real_seconds * WAIT_SCALE / MINUTE:.1f}"


def print_week(week: Week) -> None:
    stories = [story for site in week.sites for story in site.stories]
    answers = Counter[str]()
    for spell in (spell for site in week.sites for spell in site.spells):
        answers[spell.kind] += spell.answers
    print(f"{week.week_ended - week.began:.0f} s for the week, and {week.ended - week.week_ended:.0f} s of overtime")
    print(f"publishers: {len(week.sites)}; polls: {len(week.web.polls)}")
    print(f"stories: {sum(not s.broken for s in stories)}: {listing(Counter(s.kind for s in stories if not s.broken))}")
    print(f"entries with no story: {listing(Counter(story.kind for story in stories if story.broken))}")
    print(f"spells of faults: {sum(len(site.spells) for site in week.sites)}; their answers: {listing(answers)}")
    print("blows, with the real seconds until the news after each was stored:")
    print("  " + ", ".join(f"{kind} {ended - dealt:.0f}" for kind, dealt, ended in week.blows_dealt))
    for name, count in week.passing.items():
        print(f"{name}: {count}")


def judge_waits(week: Week) -> texts.Findings:
    """Print the waits and the standstills, and return the faults among them."""
    stored, statuses = week.watcher.stored, week.watcher.statuses
    healthy = list(
        waits.healthy_waits(week.sites, week.calendar, stored, week.settings["poll_max_seconds"], week.ended)
    )
    minutes = [wait.minutes for wait in healthy]
    print(f"healthy stories: {len(healthy)}; minutes waited: median {median(minutes):.1f}, most {max(minutes):.1f}")
    lateness = [(wait.story.listed or week.ended) - wait.began for wait in healthy]
    print(f"minutes of that for a late poll: median {in_minutes(median(lateness))}, most {in_minutes(max(lateness))}")
    unreported = []
    for still in waits.standstills(week.web.polls, healthy, list(stored.values()), week.ended):
        blow = "".join(f" ({kind})" for kind, dealt, ended in week.blows_dealt if dealt < still.ended <= ended)
        line = f"{still.of} stood still for {in_minutes(still.ended - still.began)} minutes{blow}"
        if reports := waits.reports_of(still, statuses):
            print(f"{line}; after {in_minutes(reports[0][0])}, status said: {reports[0][1][:90]}")
        else:
            unreported.append(line)
    calm = [
        problems
        for at, problems in statuses
        if at > week.began and not any(dealt <= at <= ended + waits.STANDSTILL for _, dealt, ended in week.blows_dealt)
    ]
    alarms = Counter(waits.wording(problem)[:60] for problems in calm for problem in problems)
    print(f"status between blows: not healthy {sum(map(bool, calm))} times of {len(calm)}: {listing(alarms)}")
    late = [wait for wait in healthy if wait.minutes > waits.LONGEST_WAIT * WAIT_SCALE / MINUTE]
    late.sort(key=lambda wait: wait.minutes, reverse=True)
    return {
        "healthy stories that waited over five minutes": [
            f"{wait.minutes:.1f} minutes: {texts.describe(week.web, wait.site, wait.story)}" for wait in late
        ],
        "standstills that status did not report": unreported,
    }


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--publishers", type=int, default=200)
    parser.add_argument("--stories", type=int, default=7, help="ordinary stories of each publisher")
    parser.add_argument("--seconds", type=float, default=420, help="real length of the week, without the blows")
    parser.add_argument("--rounds", type=int, default=1, help="how often each blow is dealt")
    parser.add_argument("--slow-retries", action="store_true", help="scale retries as waits are, not as the calendar")
    parser.add_argument("--keep", type=Path, help="a new folder, in which the home and the logs are left")
    args = parser.parse_args()
    if not 1 <= args.publishers <= MOST_PUBLISHERS:
        parser.error(f"--publishers must be from 1 to {MOST_PUBLISHERS}")
    blows = (KILLS + LONG_STOPS) * args.rounds
    overtime = max(args.seconds * 2 / 7, MINUTE)
    week = Week(Form(args.seed, args.publishers, args.stories, blows, args.seconds, overtime, args.slow_retries))
    if args.keep:
        args.keep.mkdir(parents=True)
    with TemporaryDirectory() as folder:
        week.play((args.keep or Path(folder)).resolve())
    print_week(week)
    faults = week.faults | judge_waits(week)
    for name, cases in faults.items():
        print(f"{name}: {len(cases)}", *cases[:CASES_SHOWN], sep="\n  ")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
