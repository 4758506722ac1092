"""Programs from conda-forge, installed without a conda tool."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from core.errors import UserError

CHANNEL = "conda-forge"
RECEIPT = ".installed"  # written last, so a prefix without it is an interrupted install


def install(prefix: Path, *specs: str) -> Path:
    """Make `prefix`, a folder kept for this alone, hold these packages. Returns its folder of programs."""
    prefix = prefix.absolute()
    wanted = "\n".join(sorted(specs))
    if _receipt(prefix) != wanted:
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(prefix.with_name(f"{prefix.name}.lock")):
                if _receipt(prefix) != wanted:
                    _install_afresh(prefix, specs)
                    (prefix / RECEIPT).write_text(wanted, encoding="utf-8")
        except Exception as error:  # py-rattler's errors share no base class
            cause = str(error).strip().partition("\n")[0]
            raise UserError(f"Could not install {', '.join(specs)} from conda-forge: {cause}") from error
    return prefix / "bin"


def _receipt(prefix: Path) -> str | None:
    try:
        return (prefix / RECEIPT).read_text(encoding="utf-8")
    except OSError:
        return None


def _install_afresh(prefix: Path, specs: tuple[str, ...]) -> None:
    if (prefix / "conda-meta").is_dir():
        shutil.rmtree(prefix)
    elif prefix.exists() and any(prefix.iterdir()):
        raise FileExistsError(f"{prefix} already holds other files")
    (prefix / "conda-meta").mkdir(parents=True)
    with ThreadPoolExecutor(1) as pool:  # the caller's thread may be running an event loop already
        pool.submit(asyncio.run, _solve_and_link(prefix, specs)).result()


async def _solve_and_link(prefix: Path, specs: tuple[str, ...]) -> None:
    import rattler

    downloads = prefix / ".downloads"
    records = await rattler.solve(
        [CHANNEL],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads, ignore_errors=True)
