"""One private Ollama server for each home folder, shared by the processes that use that folder."""

import atexit
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from core import conda
from core.errors import UserError

CONDA_SPEC = "ollama >=0.24 cpu*"
START_SECONDS = 60
SETTINGS = {
    "OLLAMA_NO_CLOUD": "1",
    "OLLAMA_CONTEXT_LENGTH": "4096",
    "OLLAMA_KEEP_ALIVE": "30m",
    # On a few cores more slots are no faster. The one slot remembers the last prompt's opening, so calls that
    # share their examples should follow one another. OLLAMA_MULTIUSER_CACHE would crash the runner in 0.24.
    "OLLAMA_NUM_PARALLEL": "1",
}
# The shell waits on a pipe from its owner. However the owner ends, the pipe closes and the group is killed.
KEEPER = '("$0" serve; kill -KILL 0) </dev/null & read _; kill -KILL 0'

_keepers: dict[int, list[subprocess.Popen[bytes]]] = {}  # by owner, so a forked child stops nothing


@dataclass(frozen=True)
class Server:
    program: str
    port: int
    pid: int
    started: float  # tells the keeper from a later process that was given its id

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def is_up(self) -> bool:
        try:
            if abs(psutil.Process(self.pid).create_time() - self.started) > 2:
                return False
            socket.create_connection(("127.0.0.1", self.port), timeout=5).close()
        except (psutil.Error, OSError):
            return False
        return True

    def run(self, home: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.program, *arguments],
            env=_environment(home, self.port),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )


def running(home: Path) -> Server | None:
    try:
        server = Server(**json.loads((home / "server.json").read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return None
    return server if server.is_up() else None


def start(home: Path, say: Callable[[str], None]) -> Server:
    """The caller holds the lock on `home`."""
    program = _program(home, say)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = home / "server.log"
    with log.open("wb") as output:
        keeper = subprocess.Popen(
            ["/bin/sh", "-c", KEEPER, program],
            env=_environment(home, port),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    _keepers.setdefault(os.getpid(), []).append(keeper)
    server = Server(program, port, keeper.pid, psutil.Process(keeper.pid).create_time())
    deadline = time.monotonic() + START_SECONDS
    while not server.is_up():
        if keeper.poll() is not None or time.monotonic() > deadline:
            _kill(keeper)
            said = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
            raise UserError(f"Ollama did not start: {said or 'it gave no reason'} (see {log})")
        time.sleep(0.05)
    (home / "server.json").write_text(json.dumps(asdict(server)), encoding="utf-8")
    return server


@atexit.register
def stop() -> None:
    """Stop the servers that this process started, with their children."""
    for keeper in _keepers.pop(os.getpid(), []):
        _kill(keeper)


def _kill(keeper: subprocess.Popen[bytes]) -> None:
    if keeper.poll() is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(keeper.pid, signal.SIGKILL)
    keeper.communicate()


def _program(home: Path, say: Callable[[str], None]) -> str:
    if found := shutil.which("ollama"):
        return found
    prefix = home / "program"
    if not (prefix / conda.RECEIPT).exists():
        say("Installing Ollama from conda-forge")
    return str(conda.install(prefix, CONDA_SPEC) / "ollama")


def _environment(home: Path, port: int) -> dict[str, str]:
    """The user's own Ollama settings, keys and models are left out of it."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OLLAMA_")}
    own = {"HOME": str(home), "OLLAMA_MODELS": str(home / "models"), "OLLAMA_HOST": f"127.0.0.1:{port}"}
    return inherited | SETTINGS | own
