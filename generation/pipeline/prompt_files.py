from pathlib import Path

from core.llm.prompts import PromptTemplate, load_prompt

PROMPTS = Path(__file__).parent / "prompts"


def prompt_named(name: str) -> PromptTemplate:
    return load_prompt(PROMPTS / f"{name}.toml")
