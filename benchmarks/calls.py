"""Model calls a second in a whole `paper` run through Celery, beside distilabel if its environment is named.

Each rate is taken at the stand-in server, from the first of about 3,000 requests to the last reply.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.bench import PEERS, PROJECT, installation, write_filings
from tests.standin import StandIn

DOCUMENTS = 250  # at twelve calls each


def ours(server: StandIn) -> None:
    with installation("postgresql") as krx:
        krx.env |= {"OPENAI_BASE_URL": server.url}
        with krx.start("worker") as worker:
            worker.wait_for("starting")
            krx.json("ingest", write_filings(krx.folder / "filings", DOCUMENTS, 28), *PROJECT)
            krx.json("generate", *PROJECT, "--recipe", "paper", "--model", "stand-in", "--concurrency", 500)


def distilabel(server: StandIn, venv: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        env = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "OPENAI_API_KEY": "none", "HOME": scratch}
        command = [venv / "bin/python", PEERS / "distilabel_calls.py", server.url]
        subprocess.run(command, env={**os.environ, **env}, cwd=scratch, check=True, capture_output=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--distilabel", type=Path, metavar="VENV", help="has distilabel[openai]==1.5.3 and requests")
    venv = parser.parse_args().distilabel
    tools = {"krxreview": ours} | ({"distilabel": lambda server: distilabel(server, venv)} if venv else {})
    for latency in (0, 0.5):
        for name, run in tools.items():
            with StandIn() as server:
                server.latency = latency
                run(server)
            rate = len(server.times) / (server.times[-1] + latency - server.times[0])
            print(f"{name:<12} latency {latency} s  {len(server.times):,} calls  {rate:,.0f} calls/s", flush=True)
