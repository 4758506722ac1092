"""BM25 neighbours: rank-bm25's Okapi scores, computed as a sparse product so that large sets take seconds."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

UNSPACED = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"  # kana, Han, Hangul
RUN = re.compile(f"([{UNSPACED}]+)|([^\\W_{UNSPACED}]+)")
SCORES_AT_ONCE = 2_000_000


def tokens(text: str) -> list[str]:
    """Lower-case words; character bigrams for Korean, Japanese and Chinese."""
    found: list[str] = []
    for run, word in RUN.findall(unicodedata.normalize("NFKC", text).lower()):
        if len(run) > 1:
            found.extend(run[i : i + 2] for i in range(len(run) - 1))
        else:
            found.append(run or word)
    return found


def scores(texts: Sequence[str], queries: Sequence[int]) -> Iterator["np.ndarray"]:
    """For each query, a position in `texts`, the score of every text."""
    import numpy as np
    from rank_bm25 import BM25Okapi
    from scipy.sparse import csr_array

    corpus = [tokens(text) for text in texts]
    if not any(corpus):
        yield from (np.zeros(len(texts)) for _ in queries)
        return
    okapi = BM25Okapi(corpus)
    column = {term: i for i, term in enumerate(okapi.idf)}
    columns = np.array([column[term] for terms in okapi.doc_freqs for term in terms])
    counts = np.array([count for terms in okapi.doc_freqs for count in terms.values()], dtype=float)
    rows = np.repeat(np.arange(len(texts)), [len(terms) for terms in okapi.doc_freqs])
    damping = okapi.k1 * (1 - okapi.b + okapi.b * np.array(okapi.doc_len) / okapi.avgdl)
    weights = np.array(list(okapi.idf.values()))[columns] * counts * (okapi.k1 + 1) / (counts + damping[rows])
    asked = csr_array((counts, (rows, columns)), shape=(len(texts), len(column)))
    weighted = csr_array((weights, (columns, rows)), shape=(len(column), len(texts)))
    step = max(1, SCORES_AT_ONCE // len(texts))
    for first in range(0, len(queries), step):
        yield from (asked[list(queries[first : first + step])] @ weighted).toarray()


def nearest(
    texts: Sequence[str], groups: Sequence[int], count: int, queries: Sequence[int] | None = None
) -> list[list[int]]:
    """For each query (by default, each text), up to `count` texts of other groups, best first.

    Equal scores keep the order of `texts`.
    """
    import numpy as np

    queries = range(len(texts)) if queries is None else queries
    group_of = np.asarray(groups)
    found = []
    for query, row in zip(queries, scores(texts, queries), strict=True):
        others = np.flatnonzero(group_of != group_of[query])
        score = row[others].round(9)  # the order of addition must not break a tie
        if 0 < count < len(others):
            contenders = score >= np.partition(score, -count)[-count]
            others, score = others[contenders], score[contenders]
        found.append(others[np.argsort(-score, kind="stable")[:count]].tolist())
    return found
