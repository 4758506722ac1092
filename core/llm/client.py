"""One chat call through the openai SDK: what is retried, what costs one item, and what stops the run."""

import asyncio
import random
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2
import openai
from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from core.errors import UserError
from core.llm.endpoints import Server
from core.text import storable

ATTEMPTS = 8
LONGEST_BACKOFF_SECONDS = 20
LONGEST_RETRY_AFTER_SECONDS = 120
OUT_OF_QUOTA = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "billing_not_active",
)
RETRIED_STATUSES = (408, 409, 429)
BAD_REQUEST_STATUSES = (400, 413, 422)


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    """Checked here, because the SDK passes on an error body or an HTML page that comes with status 200."""

    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


@dataclass(frozen=True)
class Answered:
    sent: dict[str, Any]
    completion: Completion


@dataclass(frozen=True)
class Declined:
    """The endpoint will not take this prompt, for its length or its content."""

    cause: str


class Unavailable(UserError):
    """Every attempt at a call failed."""


_unsupported: dict[Server, set[str]] = defaultdict(set)  # parameters that a model has rejected
_tls_context = cache(httpx2.create_ssl_context)  # loading the certificates takes longer than many calls


class Client:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.unsupported = _unsupported[server]
        self.sdk = openai.AsyncOpenAI(
            base_url=server.base_url,
            api_key=server.api_key,
            max_retries=0,  # the SDK would also retry a spent quota
            timeout=settings.CALL_TIMEOUT_SECONDS,
            http_client=openai.DefaultAioHttpClient(verify=_tls_context()),
        )

    async def call(self, request: dict[str, Any]) -> Answered | Declined:
        for attempt in range(1, ATTEMPTS + 1):
            wait = min(settings.CALL_BACKOFF_SECONDS * 2 ** (attempt - 1), LONGEST_BACKOFF_SECONDS)
            try:
                return await self._send(request)
            except (TimeoutError, openai.APITimeoutError):
                cause = f"no reply within {settings.CALL_TIMEOUT_SECONDS:g} s"
            except openai.APIConnectionError:
                cause = "it cannot be reached"
            except (ValidationError, ValueError):
                cause = "its reply is not a chat completion"
            except openai.APIStatusError as error:
                cause = self._describe(error)
                if any(sign in f"{error.type} {error.code}" for sign in OUT_OF_QUOTA):
                    raise UserError(f"The account has run out of quota ({cause}).") from None
                if error.status_code in BAD_REQUEST_STATUSES and error.code != "model_not_found":
                    # Without its token counts, the same complaint is one line of the funnel.
                    return Declined(re.sub(r"(?<!HTTP )\b\d+", "N", cause))
                if error.status_code < 500 and error.status_code not in RETRIED_STATUSES:
                    raise UserError(f"The endpoint refused the key or the model ({cause}).") from None
                with suppress(ValueError):
                    asked = float(error.response.headers.get("retry-after", ""))
                    wait = max(wait, min(asked, LONGEST_RETRY_AFTER_SECONDS))
            if attempt < ATTEMPTS:
                await asyncio.sleep(wait * random.uniform(1, 1.25))
        raise Unavailable(f"The model's endpoint failed {ATTEMPTS} times in a row: {cause}.")

    async def _send(self, request: dict[str, Any]) -> Answered:
        sent = {"model": self.server.model, **request}
        if "max_tokens" in self.unsupported:
            sent["max_completion_tokens"] = sent["max_tokens"]
        sent = {name: value for name, value in sent.items() if name not in self.unsupported}
        try:
            async with asyncio.timeout(settings.CALL_TIMEOUT_SECONDS):  # the SDK's is not a total deadline
                body = await self.sdk.post("/chat/completions", body=sent, cast_to=object)
        except openai.BadRequestError as error:
            # Reasoning models reject these, and other servers know no substitute, so the endpoint decides.
            for name in ("max_tokens", "temperature"):
                if name in sent and (error.param == name or f"'{name}'" in error.message):
                    self.unsupported.add(name)
                    return await self._send(request)
            raise
        return Answered(sent, Completion.model_validate(body))

    def _describe(self, error: openai.APIStatusError) -> str:
        body = error.body[0] if isinstance(error.body, list) and error.body else error.body
        while isinstance(body, dict):  # servers nest the message in different ways
            body = body.get("message") or body.get("error") or body.get("detail")
        detail = None if str(body).lstrip().startswith("<") else body
        return f"HTTP {error.status_code}" + (f": {self._hide_key(detail)}" if detail else "")

    def _hide_key(self, text: object) -> str:
        """Some servers repeat the key in their error."""
        key = self.server.api_key
        return storable(str(text).replace(key, "[key]") if len(key) > 4 else str(text))[:200].rstrip(".")
