import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from core.errors import UserError
from core.llm import ollama, ollama_server

STAND_IN = """
import os, pathlib, socket, subprocess, sys
home = pathlib.Path.home()
with (home / "commands").open("a") as log:
    print(sys.argv[1], file=log)
if os.environ.get("FAIL") == sys.argv[1]:
    sys.exit("Error: out of luck")
if sys.argv[1] == "serve":
    (home / "environment").write_text(repr(dict(os.environ)))
    subprocess.Popen(["sleep", "60"])
    host, port = os.environ["OLLAMA_HOST"].split(":")
    server = socket.create_server((host, int(port)))
    while True:
        server.accept()[0].close()
if sys.argv[1] == "create":
    (home / "Modelfile").write_text(pathlib.Path(sys.argv[-1]).read_text())
if sys.argv[1] == "show":
    print("{{ .Messages }}" if "TEMPLATE" in (home / "Modelfile").read_text() else "{{ .Prompt }}")
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A model folder, and a stand-in for the Ollama on PATH."""
    program = tmp_path / "bin" / "ollama"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable}{STAND_IN}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    folder = tmp_path / "Tiny Model"
    folder.mkdir()
    (folder / "model.safetensors").touch()
    (folder / "tokenizer_config.json").write_text('{"chat_template": "<|im_start|>"}')
    yield str(folder)
    ollama.stop()


def serve(model, home):
    return ollama.serve_model(model, home, lambda step: None)


def processes(home):
    keeper = psutil.Process(ollama_server.running(home / "ollama").pid)
    return [keeper, *keeper.children(recursive=True)]


def all_end(group):
    for process in group:
        deadline = time.monotonic() + 10
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.02)
    return True


def test_threads_share_one_server_and_one_import(model, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        (url,) = set(pool.map(lambda _: serve(model, tmp_path), range(4)))
    assert url.startswith("http://127.0.0.1:")
    assert (tmp_path / "ollama" / "commands").read_text().split() == ["serve", "create", "show"]


def test_the_users_own_settings_do_not_reach_the_server(model, tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_ORIGINS", "theirs")
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "theirs"))
    serve(model, tmp_path)
    environment = (tmp_path / "ollama" / "environment").read_text()
    assert "theirs" not in environment
    assert "'OLLAMA_NO_CLOUD': '1'" in environment


def test_stop_ends_the_server_with_its_children(model, tmp_path):
    serve(model, tmp_path)
    group = processes(tmp_path)
    ollama.stop()
    assert all_end(group)


def test_a_dead_server_is_restarted_without_importing_again(model, tmp_path):
    serve(model, tmp_path)
    group = processes(tmp_path)
    next(process for process in group if process.name() == "sleep").parent().kill()
    assert all_end(group)
    serve(model, tmp_path)
    assert (tmp_path / "ollama" / "commands").read_text().split() == ["serve", "create", "show", "serve"]


def test_processes_share_a_server_that_ends_with_its_killed_owner(model, tmp_path):
    script = (
        "import pathlib, sys; from core.llm.ollama import serve_model;"
        "print(serve_model(sys.argv[1], pathlib.Path(sys.argv[2]), len), flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, model, tmp_path],
        cwd=Path(ollama.__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as owner:
        assert owner.stdout.readline().strip() == serve(model, tmp_path)
        ollama.stop()
        group = processes(tmp_path)
        owner.kill()
    assert all_end(group)


@pytest.mark.parametrize(("command", "message"), [("serve", "did not start"), ("create", "could not import")])
def test_a_failure_of_ollama_gives_its_cause(model, tmp_path, monkeypatch, command, message):
    monkeypatch.setenv("FAIL", command)
    with pytest.raises(UserError, match=f"{message}.*out of luck"):
        serve(model, tmp_path)


@pytest.mark.parametrize(
    ("missing", "message"), [("model.safetensors", "no safetensors"), ("tokenizer_config.json", "no chat")]
)
def test_an_unusable_model_is_refused(model, tmp_path, missing, message):
    Path(model, missing).unlink()
    with pytest.raises(UserError, match=message):
        serve(model, tmp_path)


def test_an_unreachable_hub_gives_its_cause(model, tmp_path, monkeypatch):
    def unreachable(*args, **kwargs):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.HfApi.model_info", unreachable)
    with pytest.raises(UserError, match="Could not download maker/tiny from Hugging Face: no route"):
        serve("maker/tiny", tmp_path)


def test_models_of_different_makers_get_different_names():
    assert ollama.ollama_name("one/Tiny_1.5B").startswith("tiny-1-5b-")
    assert ollama.ollama_name("one/Tiny_1.5B") != ollama.ollama_name("two/Tiny_1.5B")
