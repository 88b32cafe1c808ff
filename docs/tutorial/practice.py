"""Print invented, labelled articles as CSV, to practise on: practice.py COUNT [FIRST_NUMBER]."""

import argparse
import csv
import random
import sys

SUBJECTS = {
    "business": "interest rate,share price,quarterly profit,takeover bid,factory order,export market,bank loan,"
    "retail chain,wage deal,pension fund,supply contract,tax bill",
    "health": "waiting list,cancer screening,hospital ward,vaccine trial,ambulance crew,blood bank,care home,"
    "family doctor,heart surgery,flu season,dental clinic,maternity unit",
    "sport": "cup final,league table,transfer fee,youth academy,home ground,season ticket,head coach,"
    "training camp,relay team,title race,match referee,rowing regatta",
    "transport": "ferry route,bus lane,rail strike,road tunnel,cycle path,toll bridge,night train,"
    "airport runway,speed limit,tram line,car park,freight terminal",
}
WORDS = {
    "place": "Saltwick,Tern Island,Northgate,Eastmoor,Kestrel Bay,Millbrook,Stonebridge,Westhaven",
    "people": "residents,officials,inspectors,campaigners,managers,auditors,unions,councillors",
    "did": "questioned,welcomed,rejected,reviewed,defended,criticised,examined,debated",
    "paper": "plan,report,survey,review,forecast,proposal,letter,statement",
}
SENTENCES = [
    "In {place}, {people} {did} a {paper} on the {subject} for {n} minutes.",
    "The {subject} was {did} by {n} {people} from {place}.",
    "A {paper} of {n} pages about the {subject} has been {did} in {place}.",
    "Some {n} {people} {did} the {paper}, and asked about the {subject}.",
]


def article(number: int) -> dict[str, object]:
    rng = random.Random(number)
    topic, aside = rng.sample(list(SUBJECTS), 2)
    # Like real news, each story strays into another topic.
    subjects = rng.sample(SUBJECTS[topic].split(","), 3) + rng.sample(SUBJECTS[aside].split(","), 2)

    def fill(pattern: str) -> str:
        words = {name: rng.choice(choices.split(",")) for name, choices in WORDS.items()}
        return pattern.format(**words, subject=rng.choices(subjects, [4, 3, 2, 2, 1])[0], n=rng.randrange(2, 99))

    return {
        "id": f"practice-{number}",
        "language": "en",
        "section": topic,
        "title": fill("{place} {people} divided over {subject}"),
        "body": " ".join(fill(rng.choice(SENTENCES)) for _ in range(12)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("first", type=int, nargs="?", default=1)
    arguments = parser.parse_args()
    table = csv.DictWriter(sys.stdout, list(article(0)))
    table.writeheader()
    table.writerows(map(article, range(arguments.first, arguments.first + arguments.count)))
