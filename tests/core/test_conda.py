import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import conda
from core.errors import UserError


@pytest.fixture
def installs(monkeypatch):
    """Stands in for the channel. The spec "broken" fails half-way."""
    calls = []

    async def link(prefix, specs):
        calls.append(specs)
        (prefix / "bin").mkdir()
        (prefix / "bin" / specs[0]).touch()
        time.sleep(0.05)
        if specs == ("broken",):
            raise RuntimeError("connection reset\nand a long trace")

    monkeypatch.setattr(conda, "_solve_and_link", link)
    return calls


def test_callers_at_the_same_time_install_once(tmp_path, installs):
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: conda.install(tmp_path / "env", "tool"), range(4)))
    assert folders == {tmp_path / "env" / "bin"}
    assert installs == [("tool",)]


def test_an_interrupted_install_says_why_and_is_not_trusted(tmp_path, installs):
    for _ in range(2):
        with pytest.raises(UserError, match=r"broken from conda-forge: connection reset$"):
            conda.install(tmp_path / "env", "broken")
    assert [path.name for path in conda.install(tmp_path / "env", "tool").iterdir()] == ["tool"]


def test_a_folder_of_other_files_is_left_alone(tmp_path, installs):
    (tmp_path / "env").mkdir()
    (tmp_path / "env" / "notes.txt").touch()
    with pytest.raises(UserError, match="other files"):
        conda.install(tmp_path / "env", "tool")
    assert (tmp_path / "env" / "notes.txt").exists()
