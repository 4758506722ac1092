from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared(name):
    """The path of a real data set. Others wrote these, so they lie beside the checkout, not in it."""
    if not (DATA / name).exists():
        pytest.skip(f"../shared/data/{name} is not beside this checkout")
    return DATA / name
