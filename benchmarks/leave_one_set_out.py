"""Score each dev set with a model that never saw that set: fitted on the other sets' .train files.

python -m benchmarks.leave_one_set_out data/keyphrases
"""

import os
import tempfile
from pathlib import Path
from statistics import fmean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.common import command_line
from ingest.evaluation.keyphrases import evaluate
from ingest.evaluation.keyphrases_gold import read_gold
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked import model, training


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.train.jsonl and NAME.dev.jsonl")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the models there, as without-NAME.json")
    arguments = parser.parse_args()
    tables = {
        path.name.removesuffix(".train.jsonl"): training.tabulate([read_gold(path)[0]], KeyphraseOptions(), int)
        for path in sorted(arguments.folder.glob("*.train.jsonl"))
    }
    if len(tables) < 2:
        parser.error("the folder must hold two sets or more")
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in tables:
            path = (arguments.keep or Path(scratch)) / f"without-{name}.json"
            model.save(training.fit([table for other in tables if other != name for table in tables[other]]), path)
            held_out = read_gold(arguments.folder / f"{name}.dev.jsonl")[0]
            scores.append(evaluate(Extractor(KeyphraseOptions(model=path)), held_out).at(10).f1)
            print(f"{name:<16}{scores[-1]:5.1f}", flush=True)
    print(f"{'mean F1@10':<16}{fmean(scores):5.1f}")


if __name__ == "__main__":
    main()
