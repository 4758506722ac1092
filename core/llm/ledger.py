"""Asking a model: stored replies are reused, so that nothing is paid for twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.hashing import digest
from core.jobs.lease import Lease
from core.llm.endpoints import is_local
from core.llm.models import Call
from core.llm.prompts import Prompt

# Reasoning counts against the cap, so a prompt's own small cap could leave a hosted model no room to answer.
HOSTED_MAX_TOKENS = 4096
LOOKUP_SIZE = 5000
DECLINES_ALLOWED = (2, 7)  # in a row: for the smallest batch, and for any other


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
        from core.llm.dispatch import Dispatch

        fewest, most = DECLINES_ALLOWED
        failed = Dispatch(lease, missing, declines_allowed=min(max(len(prompts) - 1, fewest), most)).run()
        replies |= {key: Reply(problem=cause) for key, cause in failed.items()}
        replies |= _stored(list(missing))  # if two runners made the same call, both use the stored reply
    return [replies[key] for key in keys]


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
