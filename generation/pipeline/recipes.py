from collections.abc import Sequence

from core.jobs.models import Job
from core.jobs.stages import Stage
from generation.pipeline.paper.stages import PAPER
from generation.pipeline.quote_stages import QUOTE

RECIPES = {"quote": QUOTE, "paper": PAPER}


def stages(job: Job) -> Sequence[Stage]:
    return RECIPES[job.run.recipe].stages
