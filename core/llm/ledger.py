"""Asking a model: stored replies are reused, and each new one is stored the moment it arrives."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Sum

from core.errors import UserError
from core.hashing import digest
from core.jobs.lease import Lease, LeaseLost
from core.jobs.models import Job
from core.llm.budget import Budget, price_of
from core.llm.endpoints import is_local, reach
from core.llm.models import Call
from core.llm.prompts import Prompt
from core.text import storable

# Reasoning counts against the cap, so a prompt's own small cap could leave a hosted model no room to answer.
HOSTED_MAX_TOKENS = 4096
LOOKUP_SIZE = 5000


@dataclass(frozen=True)
class Reply:
    text: str = ""
    problem: str = ""  # why there is no text to use
    call_id: int | None = None


def ask(lease: Lease, prompts: Sequence[Prompt]) -> list[Reply]:
    """The job's model's reply to each prompt. Raises UserError when the job must pause."""
    job, model = lease.job, lease.job.params["model"]
    requests = [_request(model, prompt) for prompt in prompts]
    keys = [digest(job.endpoint, model, request) for request in requests]
    replies = _stored(keys)
    if missing := {key: request for key, request in zip(keys, requests, strict=True) if key not in replies}:
        replies |= _call_all(lease, missing)
        replies |= _stored(list(missing))  # if two runners made the same call, both use the stored reply
    return [replies[key] for key in keys]


def usage(job: Job) -> dict[str, Any]:
    """What the job paid for. Replies that it found stored are not counted."""
    totals = job.calls.aggregate(
        calls=Count("pk"),
        input_tokens=Sum("input_tokens", default=0),
        output_tokens=Sum("output_tokens", default=0),
    )
    price = price_of(job)
    return totals | {"cost_usd": price.of(totals["input_tokens"], totals["output_tokens"]) if price else None}


def read_reply(text: str, *, refusal: str = "", finish_reason: str = "stop", call_id: int | None = None) -> Reply:
    if refusal or finish_reason == "content_filter":
        return Reply(problem="The model refused", call_id=call_id)
    if finish_reason == "length":
        return Reply(problem="The reply was cut off", call_id=call_id)
    text = text.rpartition("</think>")[2].strip()
    return Reply(text, "" if text else "The reply was empty", call_id)


def _request(model: str, prompt: Prompt) -> dict[str, Any]:
    request = {"messages": prompt.messages, "temperature": 0, "max_tokens": prompt.max_tokens}
    if is_local(model):
        return request | ({"stop": list(prompt.stop)} if prompt.stop else {})
    return request | {"max_tokens": max(prompt.max_tokens, HOSTED_MAX_TOKENS)}


def _stored(keys: Sequence[str]) -> dict[str, Reply]:
    fields = ("key", "reply", "refusal", "finish_reason", "pk")
    return {
        key: read_reply(text, refusal=refusal, finish_reason=finish_reason, call_id=pk)
        for start in range(0, len(keys), LOOKUP_SIZE)
        for key, text, refusal, finish_reason, pk in Call.objects.filter(
            key__in=keys[start : start + LOOKUP_SIZE]
        ).values_list(*fields)
    }


def _call_all(lease: Lease, requests: dict[str, dict[str, Any]]) -> dict[str, Reply]:
    """Stores a reply for each key, and returns those that the endpoint declined.

    The event loop runs only until some call ends, because Django's ORM may not be used inside it.
    """
    from core.llm.client import Answered, Client, Usage

    job, budget = lease.job, Budget(lease.job)
    client = Client(reach(job.params["model"], lease.say))
    lease.say("")
    waiting = deque(requests)
    flying: dict[asyncio.Task[Any], str] = {}
    declined: dict[str, Reply] = {}
    stop: BaseException | None = None

    def record(key: str, answered: Answered) -> Call:
        choice, used = answered.completion.choices[0], answered.completion.usage or Usage()
        return Call(
            key=key,
            job=job,
            endpoint=job.endpoint or "local",
            request=answered.sent,
            reply=storable(choice.message.content or ""),
            refusal=storable(choice.message.refusal or ""),
            finish_reason=storable(choice.finish_reason or ""),
            input_tokens=used.prompt_tokens,
            output_tokens=used.completion_tokens,
        )

    def store_finished() -> None:
        nonlocal stop
        calls = []
        for task in [task for task in flying if task.done()]:
            key, call = flying.pop(task), None
            if error := task.exception():
                stop = stop or error
            elif isinstance(result := task.result(), Answered):
                calls.append(call := record(key, result))
            else:
                declined[key] = Reply(problem=f"The endpoint declined the prompt ({result.cause})")
            budget.settle(requests[key], call)
        Call.objects.bulk_create(calls, ignore_conflicts=True)

    with asyncio.Runner() as loop:
        try:
            while flying or (waiting and not stop):
                stop = stop or (LeaseLost() if lease.lost else None)
                while waiting and not stop and len(flying) < job.params["concurrency"]:
                    if budget.reserve(requests[waiting[0]]):
                        key = waiting.popleft()
                        flying[loop.get_loop().create_task(client.call(requests[key]))] = key
                    elif flying:
                        break  # they will give back what they do not use
                    else:
                        stop = UserError(f"The next call could pass the budget of ${job.budget_usd:g}.")
                if flying:  # also after a stop: these may be billed already
                    loop.run(asyncio.wait(flying, return_when=asyncio.FIRST_COMPLETED))
                    store_finished()
        finally:
            store_finished()
            for task in flying:
                task.cancel()
            loop.run(client.sdk.close())
    if stop:
        raise stop
    return declined
