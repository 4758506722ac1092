"""The four distractors among which the answer does not stand out."""

from collections.abc import Sequence
from itertools import combinations

from core.hashing import seeded
from generation.pipeline.neighbours import tokens
from generation.pipeline.quote.records import DISTRACTORS

CONSIDERED = 12


def balanced(question: str, answer: str, wrong: Sequence[str]) -> tuple[str, ...]:
    """The answer gets a random rank on each cue that a guesser could use, as far as the spares allow.

    Always giving it a middle rank would be a cue too.
    """
    rng = seeded(question, answer)
    wrong = [option for option in dict.fromkeys(wrong) if option != answer][:CONSIDERED]
    asked = set(tokens(question))

    def cues(option: str) -> list[float]:
        counts = (len(option), len(asked.intersection(tokens(option))), sum(map(str.isupper, option)))
        return [count + rng.random() for count in counts]  # ties fall either way

    own = cues(answer)
    above = [[theirs > ours for theirs, ours in zip(cues(option), own, strict=True)] for option in wrong]
    wanted = [rng.randint(0, DISTRACTORS) for _ in own]

    def cost(chosen: tuple[int, ...]) -> tuple[int, int]:
        ranks = [sum(above[i][cue] for i in chosen) for cue in range(len(own))]
        # First and last place are what a guesser looks for, so missing those counts most.
        misses = sum(
            abs(rank - goal) + 3 * ((rank == 0) != (goal == 0)) + 3 * ((rank == DISTRACTORS) != (goal == DISTRACTORS))
            for rank, goal in zip(ranks, wanted, strict=True)
        )
        return misses, sum(chosen)

    best = min(combinations(range(len(wrong)), min(DISTRACTORS, len(wrong))), key=cost)
    return tuple(wrong[i] for i in best)
