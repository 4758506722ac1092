"""The folder that holds an installation's own data."""

import secrets
from pathlib import Path

from filelock import FileLock


def open_home(path: Path) -> Path:
    home = path.expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"Cannot keep data in {home}: {error.strerror}. Set KRXREVIEW_HOME.") from error
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
