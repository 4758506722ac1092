"""A job's stages as a funnel, for pages and for the terminal."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from core.jobs.models import Job
from core.jobs.stages import stages_of

PATIENCE = timedelta(seconds=10)


@dataclass(frozen=True)
class Step:
    title: str
    state: str  # "done", "current" or "waiting"
    kept: int | None
    dropped: dict[str, int]
    notes: dict[str, int]

    @property
    def dropped_count(self) -> int:
        return sum(self.dropped.values())


def funnel(job: Job) -> list[Step]:
    steps = []
    for index, stage in enumerate(stages_of(job)):
        tally = job.tallies.get(stage.key, {})
        state = "done" if index < job.stage else "current" if index == job.stage else "waiting"
        dropped, notes = (_largest_first(tally.get(part, {})) for part in ("dropped", "notes"))
        if state != "done" or tally:
            steps.append(Step(stage.title, state, tally.get("kept"), dropped, notes))
    return steps


def _largest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))


def activity(job: Job) -> str:
    if job.state != Job.State.RUNNING:
        return job.message or job.get_state_display()
    last_touched = job.batches.aggregate(at=Max("leased_until"))["at"]  # None: it has just finished
    if last_touched and last_touched < timezone.now() - PATIENCE:
        needs = f" whose OPENAI_BASE_URL is {job.endpoint}" if job.endpoint else ""
        return f"Waiting for a free worker{needs}"
    return job.message or stages_of(job)[job.stage].title
