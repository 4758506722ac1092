"""Prompts are versioned TOML files: `version`, `max_tokens`, and `[[messages]]` with `$name` blanks."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template


@dataclass(frozen=True)
class Prompt:
    messages: list[dict[str, str]]
    max_tokens: int
    stop: tuple[str, ...] = ()


@dataclass(frozen=True)
class PromptTemplate:
    version: str
    blank: Prompt

    def fill(self, **values: object) -> Prompt:
        messages = [
            {"role": message["role"], "content": Template(message["content"]).substitute(values)}
            for message in self.blank.messages
        ]
        return Prompt(messages, self.blank.max_tokens, self.blank.stop)


@cache
def load_prompt(path: Path) -> PromptTemplate:
    spec = tomllib.loads(path.read_text(encoding="utf-8"))
    blank = Prompt(spec["messages"], spec["max_tokens"], tuple(spec.get("stop", ())))
    return PromptTemplate(f"{path.stem}@{spec['version']}", blank)
