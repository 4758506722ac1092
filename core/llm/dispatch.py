"""Making a batch's calls at once, and storing each reply the moment it arrives."""

import asyncio
from collections import deque
from typing import Any

from core.errors import UserError
from core.jobs.lease import Lease, LeaseLost
from core.llm.budget import Budget
from core.llm.client import Answered, Client, Declined, Unavailable, Usage
from core.llm.endpoints import reach
from core.llm.models import Call
from core.text import storable

GRACE_SECONDS = 5  # after Ctrl-C, for replies that may be billed already


class Dispatch:
    """The event loop runs only until some call ends, because Django's ORM may not be used inside it.

    `declines_allowed` prompts declined in a row are no coincidence: some endpoints answer a bad key or spent
    credit with the same status as an overlong prompt.
    """

    def __init__(self, lease: Lease, requests: dict[str, dict[str, Any]], *, declines_allowed: int) -> None:
        self.lease, self.requests, self.declines_allowed = lease, requests, declines_allowed
        self.budget = Budget(lease.job)
        self.client = Client(reach(lease.job.params["model"], lease.say))
        self.waiting = deque(requests)
        self.flying: dict[asyncio.Task[Answered | Declined], str] = {}
        self.failed: dict[str, str] = {}
        self.declined_in_a_row: list[str] = []
        self.stop: BaseException | None = None
        lease.say("")

    def run(self) -> dict[str, str]:
        """Returns, for each key that got no reply to store, the cause."""
        with asyncio.Runner() as loop:
            try:
                while self._launch(loop.get_loop()):
                    loop.run(asyncio.wait(self.flying, return_when=asyncio.FIRST_COMPLETED))
                    self._store_finished()
            except KeyboardInterrupt:
                if self.flying:
                    loop.run(asyncio.wait(self.flying, timeout=GRACE_SECONDS))
                raise
            finally:
                self._store_finished()
                for task in self.flying:
                    task.cancel()
                loop.run(self.client.sdk.close())
        if self.stop:
            raise self.stop
        if self._all_are_declined():
            raise UserError(f"The endpoint declines every prompt ({self.declined_in_a_row[-1]}).")
        return self.failed

    def _all_are_declined(self) -> bool:
        return len(self.declined_in_a_row) > self.declines_allowed and not self.lease.batch.skip_failures

    def _launch(self, loop: asyncio.AbstractEventLoop) -> bool:
        """Fills the free slots, and says whether any call is in flight."""
        if self.lease.lost:
            self.stop = self.stop or LeaseLost()
        while self.waiting and len(self.flying) < self.lease.job.params["concurrency"]:
            if self.stop or self._all_are_declined():
                break
            if not self.budget.reserve(self.requests[self.waiting[0]]):
                if not self.flying:  # else they will give back what they do not use
                    self.stop = UserError(self.budget.shortfall())
                break
            key = self.waiting.popleft()
            self.flying[loop.create_task(self.client.call(self.requests[key]))] = key
        return bool(self.flying)

    def _store_finished(self) -> None:
        calls = []
        for task in [task for task in self.flying if task.done()]:
            key, call = self.flying.pop(task), None
            result = task.exception() or task.result()
            if isinstance(result, Answered):
                calls.append(call := self._record(key, result))
                self.declined_in_a_row.clear()
            elif isinstance(result, Declined):
                self.failed[key] = f"The endpoint declined the prompt ({result.cause})"
                self.declined_in_a_row.append(result.cause)
            elif isinstance(result, Unavailable) and self.lease.batch.skip_failures:
                self.failed[key] = "The call kept failing, and was skipped"
            else:
                self.stop = self.stop or result
            self.budget.settle(self.requests[key], call)
        Call.objects.bulk_create(calls, ignore_conflicts=True)

    def _record(self, key: str, answered: Answered) -> Call:
        choice, used = answered.completion.choices[0], answered.completion.usage or Usage()
        return Call(
            key=key,
            job=self.lease.job,
            endpoint=self.lease.job.endpoint or "local",
            request=answered.sent,
            reply=storable(choice.message.content or ""),
            refusal=storable(choice.message.refusal or ""),
            finish_reason=storable(choice.finish_reason or ""),
            input_tokens=used.prompt_tokens,
            output_tokens=used.completion_tokens,
        )
