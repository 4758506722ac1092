"""What a model's name means: `local:NAME` on this machine, or a name at OPENAI_BASE_URL."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings

from core.errors import UserError
from core.text import storable

LOCAL_PREFIX = "local:"
OPENAI_URL = "https://api.openai.com/v1"
EMBEDDED_MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"


@dataclass(frozen=True)
class Server:
    base_url: str
    api_key: str
    model: str


def is_local(model: str) -> bool:
    return model.startswith(LOCAL_PREFIX)


def configured_endpoint() -> str:
    """This process's endpoint without any secret in its address, or "" if it has none."""
    if not (os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_KEY")):
        return ""
    url = urlsplit(os.environ.get("OPENAI_BASE_URL") or OPENAI_URL)
    return url._replace(netloc=url.netloc.rpartition("@")[2], query="").geturl().rstrip("/")


def endpoint_for(model: str) -> str:
    """The endpoint that a job on this model needs: "" for a local model, which any runner can serve."""
    if model != storable(model) or not model.removeprefix(LOCAL_PREFIX).strip():
        raise UserError(f"{model!r} is not a model's name.")
    if is_local(model):
        return ""
    endpoint = configured_endpoint()
    if not endpoint:
        raise UserError(
            f"To use {model!r}, set OPENAI_API_KEY, and OPENAI_BASE_URL unless it is OpenAI's own. "
            f"{EMBEDDED_MODEL} needs neither."
        )
    if not endpoint.startswith(("http://", "https://")):
        raise UserError("OPENAI_BASE_URL must start with http:// or https://.")
    return endpoint


def reach(model: str, say: Callable[[str], None]) -> Server:
    if is_local(model):
        from core.llm.ollama import ollama_name, serve_model

        name = model.removeprefix(LOCAL_PREFIX)
        return Server(serve_model(name, settings.CACHE, say), "none", ollama_name(name))
    base_url = os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
    return Server(base_url, os.environ.get("OPENAI_API_KEY") or "none", model)
