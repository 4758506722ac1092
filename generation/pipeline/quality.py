"""Quality control, the last two stages of every recipe: test the checker, then check each item."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core.hashing import digest, seeded
from core.jobs.lease import Lease
from core.jobs.models import Job
from core.jobs.stages import Outcome, Stage
from core.llm.ledger import Reply, ask
from core.llm.prompts import Prompt
from generation.items.bank import add_items
from generation.items.models import Item, Verdict
from generation.pipeline import candidates
from generation.pipeline.models import Candidate, Run
from generation.pipeline.prompt_files import PROMPTS, prompt_named
from generation.pipeline.replies import read_verdict
from generation.pipeline.rules import broken_rule

KNOWN_ITEMS = 12
MISTAKES_ALLOWED = 1  # among the good ones, and again among the bad; a coin passes once in 84 tries
MODEL_SAYS_NO = "The model found it unanswerable"


@dataclass(frozen=True)
class QualityControl:
    prompt: str  # prompts/NAME.toml, with its known items in prompts/NAME.known.json
    identity: Callable[[Candidate], object]  # what, besides its source, makes two items revisions of one
    prompts_used: Callable[[Candidate], list[str]]

    def stages(self) -> list[Stage]:
        return [
            Stage("calibrate", "Test the model as a checker", self._calibrate, units=_once_if_a_model_wrote),
            Stage("check", "Pass quality control", self._check, _with_gold_positions, candidates.batch_size),
        ]

    def _fill(self, question: str, answer: str, distractors: Sequence[str]) -> Prompt:
        wrong = "\n".join(f"{number}. {text}" for number, text in enumerate(distractors, start=1))
        return prompt_named(self.prompt).fill(question=question, answer=answer, wrong_answers=wrong)

    def _calibrate(self, lease: Lease) -> Outcome:
        known = json.loads((PROMPTS / f"{self.prompt}.known.json").read_text(encoding="utf-8"))
        replies = ask(lease, [self._fill(item["question"], item["answer"], item["distractors"]) for item in known])
        mistakes = Counter(
            item["good"] for item, reply in zip(known, replies, strict=True) if read_verdict(reply.text) != item["good"]
        )
        trusted = max(mistakes.values(), default=0) <= MISTAKES_ALLOWED
        run = Run.objects.filter(pk=lease.job.pk)
        return Outcome(lambda: run.update(known_items_right=len(known) - mistakes.total(), checker_trusted=trusted))

    def _check(self, lease: Lease) -> Outcome:
        run, gold_positions = lease.job.run, dict(lease.units)
        batch = candidates.load(list(gold_positions))
        written = [candidate for candidate in batch if candidate.written_by_model]
        replies = ask(lease, [self._fill(each.question, each.answer, each.distractors) for each in written])
        reply_to = {candidate.pk: reply for candidate, reply in zip(written, replies, strict=True)}
        items = {}
        for candidate in batch:
            item = self._item(run, candidate, gold_positions[candidate.pk])
            if reply := reply_to.get(candidate.pk):
                candidates.note_call(candidate, reply)
                _weigh_verdict(reply, candidate, item, trusted=run.checker_trusted)
            item.verdict = Verdict.REJECTED if item.reason else Verdict.PASSED
            if not candidate.dropped:
                items[candidate] = item

        def save() -> None:
            for candidate, item in zip(items, add_items(lease.job.project, list(items.values())), strict=True):
                candidate.item = item
            candidates.save(batch)

        rejected = Counter(item.reason for item in items.values() if item.reason)
        return Outcome(
            save,
            kept=len(items) - rejected.total(),
            dropped=candidates.tally(batch).dropped + rejected,
            notes=Counter(f"advice: {item.advice}" for item in items.values() if item.advice),
        )

    def _item(self, run: Run, candidate: Candidate, gold_position: int) -> Item:
        key = digest(run.recipe, candidate.document.digest, candidate.start, self.identity(candidate))
        choices = seeded(key).sample(candidate.distractors, len(candidate.distractors))
        choices.insert(gold_position, candidate.answer)
        fault = candidate.fault or broken_rule(
            question=candidate.question,
            answer=candidate.answer,
            distractors=candidate.distractors,
            aliases=candidates.aliases(candidate.document),
            language=candidate.language,
        )
        copied = ("question", "language", "document", "start", "end", "before", "quote", "after")
        prompts = [*self.prompts_used(candidate), self.prompt] if candidate.written_by_model else []
        return Item(
            key=key,
            choices=choices,
            answer=gold_position,
            reason=fault,
            recipe=run.recipe,
            model=run.model if candidate.written_by_model else "",
            prompts=[prompt_named(name).version for name in prompts],
            **{field: getattr(candidate, field) for field in copied},
        )


def _weigh_verdict(reply: Reply, candidate: Candidate, item: Item, *, trusted: bool) -> None:
    verdict = read_verdict(reply.text)
    if not trusted:
        item.advice = {True: "answerable", False: "unanswerable", None: "no readable verdict"}[verdict]
    elif verdict is None:
        candidate.dropped = f"No verdict. {reply.problem or 'The reply could not be parsed'}"
    elif not verdict:
        item.reason = item.reason or MODEL_SAYS_NO


def _once_if_a_model_wrote(job: Job) -> list[None]:
    return [None] if candidates.live(job).filter(written_by_model=True).exists() else []


def _with_gold_positions(job: Job) -> list[Any]:
    """Each position equally often, in an order that the run's settings decide."""
    ids = candidates.live_ids(job)
    positions = [index % (candidates.DISTRACTORS + 1) for index in range(len(ids))]
    seeded(job.run.recipe, job.run.language, len(ids)).shuffle(positions)
    return list(zip(ids, positions, strict=True))


def checker_note(run: Run) -> str:
    if run.known_items_right is None:
        return ""
    score = f"The model judged {run.known_items_right} of {KNOWN_ITEMS} known good and bad items correctly"
    if run.checker_trusted:
        return f"{score}, so its verdict can reject an item."
    return f"{score}. That is too few, so its verdicts are kept as advice and rule checks decide."
