"""Terms for classifiers: the stems that say most about an article's subject and that other articles share."""

import numpy as np

from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.results import Term
from ingest.stoplist.corpus import Corpus
from ingest.text.arrays import Ints
from ingest.text.document import Document
from ingest.text.stopwords import CONTENT

TERMS = 20


def terms(document: Document, marks: Ints, corpus: Corpus | None, options: KeyphraseOptions) -> list[Term]:
    at = (marks == CONTENT).nonzero()[0]
    hashes, first, ids = np.unique(document.stem[at], return_index=True, return_inverse=True)
    weight = np.bincount(ids, np.array(options.weights)[document.section[at]])
    if corpus:
        found = corpus.statistics.stems(hashes)
        weight = weight * (found.repeated_df + 1) / (found.df + 5)
    best = np.lexsort((first, -weight))[:TERMS]
    return [
        Term(document.key(i, i + 1), w) for i, w in zip(at[first[best]].tolist(), weight[best].tolist(), strict=True)
    ]
