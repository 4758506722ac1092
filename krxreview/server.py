"""The web server, as a child process. Its parent runs the jobs, so there is one runner however many workers."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from core.errors import UserError
from core.projects.links import remember_address

DEFAULT_PORT = 8000
LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = {"0.0.0.0": LOOPBACK, "::": "::1"}
THREADS = 4
START_SECONDS = 60


def free_port(host: str, port: int | None) -> int:
    """With no port asked for: the default one, or any if that is taken."""
    try:
        family, *_, address = socket.getaddrinfo(host, DEFAULT_PORT if port is None else port)[0]
        with socket.create_server(address[:2], family=family) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError) as error:
        if port is None:
            return free_port(host, 0)
        raise UserError(f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port.") from None


def public_address(host: str, port: int, public_url: str) -> str:
    if not public_url:
        name = socket.gethostname() if host in EVERY_ADDRESS else host
        return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
    url = urlsplit(public_url)
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/") or url.query:
        raise UserError("The public URL must look like https://review.example.com, with no path.")
    return f"{url.scheme}://{url.netloc}".lower()


@contextmanager
def web_server(*, host: str, port: int, address: str, workers: int, env: Mapping[str, str]) -> Iterator[None]:
    """Serves until the block ends. Should the server die first, the block is interrupted."""
    ip = str(socket.getaddrinfo(host, port)[0][4][0])
    command = [sys.executable, "-P", "-m", "krxreview.web_process", ip, str(port), str(workers), str(THREADS)]
    environment = {**os.environ, "KRXREVIEW_DEMO": "false", "KRXREVIEW_PUBLIC_URL": address, **env}
    # Its own session, so that Ctrl-C reaches only us. It stops when its standard input closes, even if we are killed.
    child = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=sys.stderr, start_new_session=True)
    stopping = threading.Event()

    def interrupt_if_it_dies() -> None:
        child.wait()
        if not stopping.is_set():
            os.kill(os.getpid(), signal.SIGTERM)

    try:
        _wait_until_listening(child, EVERY_ADDRESS.get(host, host), port)
        remember_address(address)
        threading.Thread(target=interrupt_if_it_dies, daemon=True).start()
        with suppress(KeyboardInterrupt):
            yield
        if child.poll() is not None:
            raise UserError("The web server stopped unexpectedly.")
    finally:
        stopping.set()
        child.terminate()
        child.wait()


def _wait_until_listening(child: "subprocess.Popen[bytes]", host: str, port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while child.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            return
    raise UserError("The web server did not start.")
