"""A job's spending cap. Each call's worst case is set aside before it is sent, so the cap holds across workers."""

import json
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Sum

from core.jobs.models import Job
from core.llm.models import Call


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: float
    output: float

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


def price_of(job: Job) -> Price | None:
    return Price(*job.params["price"]) if job.params.get("price") else None


def usage(job: Job) -> dict[str, Any]:
    """What the job paid for. Replies that it found stored are not counted."""
    totals = job.calls.aggregate(
        calls=Count("pk"), input_tokens=Sum("input_tokens", default=0), output_tokens=Sum("output_tokens", default=0)
    )
    price = price_of(job)
    return totals | {"cost_usd": price.of(totals["input_tokens"], totals["output_tokens"]) if price else None}


class Budget:
    def __init__(self, job: Job) -> None:
        self.job = Job.objects.filter(pk=job.pk)
        self.price = None if job.budget_usd is None else Price(*job.params["price"])

    def _worst_case(self, price: Price, request: dict[str, Any]) -> float:
        # No token is shorter than a byte.
        return price.of(len(json.dumps(request, ensure_ascii=False).encode()), request["max_tokens"])

    def reserve(self, request: dict[str, Any]) -> bool:
        if self.price is None:
            return True
        after = F("committed_usd") + self._worst_case(self.price, request)
        return bool(self.job.filter(budget_usd__gte=after).update(committed_usd=after))

    def shortfall(self) -> str:
        job = self.job.get()
        spent = usage(job)["cost_usd"]
        held = job.committed_usd - spent
        unknown = f", and ${held:.4f} is held for calls whose cost is unknown" if held >= 0.0001 else ""
        return f"The next call could pass the budget of ${job.budget_usd:g}: ${spent:.4f} is spent{unknown}. Raise it."

    def settle(self, request: dict[str, Any], call: Call | None) -> None:
        """Gives back what the call did not use. Where the endpoint reports no usage, the worst case stands."""
        if self.price is None:
            return
        used = (call.input_tokens, call.output_tokens) if call else (0, 0)
        if used[0] is not None and used[1] is not None:
            unused = self._worst_case(self.price, request) - self.price.of(used[0], used[1])
            self.job.update(committed_usd=F("committed_usd") - unused)
