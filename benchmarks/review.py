"""Labelling cycles through the requests that the browser makes, beside Label Studio if its environment is named."""

import argparse
import json
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks.bench import PEERS, PROJECT, browser, installation, seed, write_filings
from tests import services

CROWDS = (1, 16)
SECONDS = 15
JUDGE = re.compile(r'hx-post="(/review/judge/[^"]+)"')


def label(session: requests.Session, url: str, study: int) -> list[float]:
    page, cycles = session.get(f"{url}/review/{study}/"), []
    deadline = time.perf_counter() + SECONDS
    while (began := time.perf_counter()) < deadline and (judge := JUDGE.search(page.text)):
        page = session.post(url + judge[1], data={"label": "answerable"}, headers={"HX-Request": "true"})
        page.raise_for_status()
        cycles.append(time.perf_counter() - began)
    return cycles


def ours(database: str, items: int) -> None:
    with installation(database) as krx, krx.start("serve", "--port", services.free_port(), "--json") as server:
        url = server.result()["url"]
        krx.json("ingest", write_filings(krx.folder / "filings", 50, 5), *PROJECT)
        seed(krx, "items", items)
        for crowd in CROWDS:
            study = krx.json("study", "create", f"crowd {crowd}", *PROJECT, "--sample", "all", "--overlap", 2)["id"]
            sessions = [browser(krx, f"annotator {number}", "annotator") for number in range(crowd)]
            began = time.perf_counter()
            with ThreadPoolExecutor(crowd) as pool:
                cycles = [each for done in pool.map(label, sessions, [url] * crowd, [study] * crowd) for each in done]
            report(
                f"krxreview, {database}",
                crowd,
                len(cycles) / (time.perf_counter() - began),
                1000 * statistics.median(cycles),
            )


def label_studio(venv: Path, items: int) -> None:
    port, token = services.free_port(), secrets.token_hex(20)
    with services.postgres(durable=True) as postgres, tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {
            "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
            "LABEL_STUDIO_BASE_DATA_DIR": scratch,
            "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
            "DJANGO_DB": "default",
            "POSTGRE_HOST": "127.0.0.1",
            "POSTGRE_PORT": str(postgres),
            "POSTGRE_USER": "postgres",
            "POSTGRE_PASSWORD": "",
            "POSTGRE_NAME": "postgres",
            "DEBUG": "false",
            "LOG_LEVEL": "WARNING",
            # These keep it from calling out.
            "COLLECT_ANALYTICS": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "LATEST_VERSION_CHECK": "false",
            "FEATURE_FLAGS_OFFLINE": "true",
        }
        package = next(venv.glob("lib/*/site-packages/label_studio"))
        account = ["--username", "owner@example.test", "--password", token, "--user-token", token]
        for command in (
            [venv / "bin/python", "manage.py", "migrate"],
            [venv / "bin/label-studio", "init", *account, "--enable-legacy-api-token", "-q"],
        ):
            subprocess.run(command, cwd=package, env=env, check=True, capture_output=True)
        options = (
            f"--http 127.0.0.1:{port} --module core.wsgi:application --master --processes 2 --lazy-apps "
            "--enable-threads --die-on-term --buffer-size 65535 --http-timeout 300 --add-header Connection:close"
        )
        with services.running(venv / "bin/uwsgi", *options.split(), cwd=package, env=env):
            url = f"http://127.0.0.1:{port}"
            services.wait_until(lambda: requests.get(f"{url}/health").ok, "Label Studio", ignoring=[OSError])
            phases = ["--phases", "import,cycle"]
            for crowd in CROWDS:
                driver = [
                    sys.executable,
                    PEERS / "label_studio.py",
                    url,
                    token,
                    str(items),
                    str(crowd),
                    "--overlap",
                    "2",
                ]
                result = json.loads(subprocess.check_output([*driver, *phases]).splitlines()[-1])
                report("Label Studio, postgresql", crowd, result["cycles_per_s"], result["cycle_ms"]["p50"])
                phases = ["--phases", "cycle", "--project", str(result["project"])]


def report(tool: str, crowd: int, rate: float, median_ms: float) -> None:
    print(f"{tool:<26}{crowd:>3} at once {rate:>8.1f} cycles/s   median {median_ms:.1f} ms", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--label-studio", type=Path, metavar="VENV", help="has label-studio==1.23.2 and pyuwsgi")
    arguments = parser.parse_args()
    for database in ("postgresql", "sqlite"):
        ours(database, arguments.items)
    if arguments.label_studio:
        label_studio(arguments.label_studio, arguments.items)
