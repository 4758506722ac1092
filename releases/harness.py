"""Tasks for lm-evaluation-harness: one scored by likelihood, and one by generation for chat endpoints."""

from pathlib import Path

from django.template.loader import render_to_string
from django.utils.text import slugify


def task_name(project: str, version: str) -> str:
    return slugify(f"krxreview {project} {version}".replace(".", " ")).replace("-", "_")


def write_tasks(folder: Path, *, name: str, version: str, shots: int) -> None:
    folder.mkdir()
    context = {"version": version, "shots": shots}
    files = {
        "utils.py": render_to_string("releases/harness_utils.py.txt"),
        f"{name}.yaml": render_to_string("releases/harness_task.yaml", context | {"task": name}),
        f"{name}_chat.yaml": render_to_string(
            "releases/harness_task.yaml", context | {"task": f"{name}_chat", "chat": True}
        ),
    }
    for file_name, text in files.items():
        (folder / file_name).write_bytes(text.encode())
