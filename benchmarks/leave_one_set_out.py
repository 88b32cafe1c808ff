"""Score each dev set with a model that never saw that set: fitted on the other sets' .train files.

python -m benchmarks.leave_one_set_out data/editors/*.train.jsonl data/keyphrases/{duc,kp,pt,wiki}*.train.jsonl
"""

import os
import tempfile
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.common import command_line
from ingest.evaluation.keyphrases import evaluate
from ingest.evaluation.keyphrases_gold import read_gold
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked import model, training


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="NAME.train.jsonl, each with NAME.dev.jsonl beside it")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the models there, as without-NAME.json")
    arguments = parser.parse_args()
    if len(arguments.files) < 2:
        parser.error("two sets or more are needed")
    tables = {path: training.tabulate([read_gold(path)[0]], KeyphraseOptions(), int) for path in arguments.files}
    print(f"{'without':16} F1@5 F1@10")
    with tempfile.TemporaryDirectory() as scratch:
        for path in tables:
            name = path.name.removesuffix(".train.jsonl")
            fitted = (arguments.keep or Path(scratch)) / f"without-{name}.json"
            model.save(training.fit([table for other in tables if other != path for table in tables[other]]), fitted)
            held_out = read_gold(path.with_name(f"{name}.dev.jsonl"))[0]
            outcome = evaluate(Extractor(KeyphraseOptions(model=fitted)), held_out)
            print(f"{name:16}{outcome.at(5).f1:5.1f} {outcome.at(10).f1:5.1f}", flush=True)


if __name__ == "__main__":
    main()
