import math
import re

from core.errors import UserError

NAME_LENGTH = 100
LANGUAGE_NAMES = {"en": "English", "ko": "Korean", "ja": "Japanese", "zh": "Chinese"}


def storable(text: str) -> str:
    """Without NUL and broken surrogate pairs, which PostgreSQL and UTF-8 refuse."""
    return text.replace("\0", "").encode(errors="replace").decode()


def clean_name(name: str, what: str) -> str:
    name = " ".join(storable(name).split())
    if not 1 <= len(name) <= NAME_LENGTH or not name.isprintable():
        raise UserError(f"The name of a {what} needs 1 to {NAME_LENGTH} printable characters.")
    return name


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(rate: float | None, *, round_up: bool = False) -> str:
    """An upper bound is rounded up, so that it never claims more than was shown."""
    if rate is None:
        return "undefined"
    return f"{math.ceil(rate * 1000) / 1000 if round_up else rate:.1%}"


def language_name(code: str) -> str:
    return LANGUAGE_NAMES.get(code, code or "an unknown language")


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#!&~]", r"\\\g<0>", " ".join(text.split()))
