"""What the benchmarks share: a scratch installation, invented inputs, and a signed-in browser."""

import random
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import requests

from tests import services
from tests.installation import Installation

PEERS = Path(__file__).resolve().parents[2] / "shared" / "peers"
PROJECT = ("-p", "bench")
SYLLABLES = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]
FRAMES = (
    "We manufacture {} valves and {} pumps for {} refineries in {Place}.",
    "We sell our {} coatings to {} shipyards through distributors in {Place}.",
    "We purchase {} resin and {} wire from mills near {Place}.",
    "We operate a {} foundry and a {} warehouse in {Place}.",
    "We are developing {} sensors for {} turbines at our laboratory in {Place}.",
    "We acquired a maker of {} bearings and {} gaskets based in {Place}.",
)


@contextmanager
def installation(database: str) -> Iterator[Installation]:
    """On PostgreSQL, with its default durability, it also has Redis; the caller starts the worker."""
    with ExitStack() as stack:
        env = {}
        if database == "postgresql":
            port = stack.enter_context(services.postgres(durable=True))
            env = {
                "DATABASE_URL": services.new_database(port),
                "REDIS_URL": stack.enter_context(services.redis_server()),
            }
        yield Installation(stack.enter_context(tempfile.TemporaryDirectory()), **env)


def write_filings(folder: Path, count: int, sentences: int) -> Path:
    rng = random.Random(count)

    def word() -> str:
        return "".join(rng.choices(SYLLABLES, k=4))

    folder.mkdir()
    vocabulary = [word() for _ in range(20_000)]
    for number in range(count):
        text = "\n\n".join(
            rng.choice(FRAMES).format(*rng.choices(vocabulary, k=3), Place=word().title()) for _ in range(sentences)
        )
        header = f"Company: {word().title()} Works Inc.\nCountry: US\nLanguage: en\nFiscal year: 2024"
        (folder / f"{number}.txt").write_text(f"{header}\n\n{text}\n")
    return folder


def seed(krx: Installation, *arguments: object) -> None:
    seeder = Installation(
        krx.folder, [*krx.command[:2], "benchmarks.seed"], PYTHONPATH=str(Path(__file__).parents[1]), **krx.env
    )
    seeder.run(*arguments).check_returncode()


def browser(krx: Installation, name: str, role: str) -> requests.Session:
    link = krx.json("user", "add", name, *PROJECT, "--role", role)["link"]
    session = requests.Session()
    session.trust_env = False
    token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', session.get(link).text)[0]
    session.post(link, data={"csrfmiddlewaretoken": token}).raise_for_status()
    session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
    return session
