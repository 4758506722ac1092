"""A team installation: real PostgreSQL, real Redis, and Celery workers in processes of their own."""

import json
from collections import Counter
from pathlib import Path

import psycopg
import pytest
import yaml

from krxreview.demo.setup import SAMPLES
from tests import services
from tests.installation import Installation

GENERATE = ("generate", "-p", "p", "--recipe", "paper", "--model", "stand-in", "--concurrency", 4, "--json")


@pytest.fixture
def team(tmp_path, postgres_port, standin):
    with services.redis_server() as redis_url:
        env = {"DATABASE_URL": services.new_database(postgres_port), "REDIS_URL": redis_url}
        installation = Installation(tmp_path, KRXREVIEW_JOB_LEASE_SECONDS="3", **env)
        installation.json("ingest", SAMPLES, "-p", "p")
        yield installation


def stored_prompts(team):
    with psycopg.connect(team.env["DATABASE_URL"]) as connection:
        return [request["messages"][0]["content"] for (request,) in connection.execute("SELECT request FROM llm_call")]


def test_a_killed_worker_loses_no_finished_call_and_the_job_resumes_by_itself(team, standin, tmp_path):
    finished = 100  # then every call hangs, so that the kill finds a batch half done
    standin.override = lambda prompt, body: 600.0 if len(standin.prompts) > finished else None
    with team.start(*GENERATE) as command:
        with team.start("worker") as worker:
            services.wait_until(lambda: len(stored_prompts(team)) == finished, "the finished calls to be stored")
            worker.kill()
        standin.override = lambda prompt, body: None
        with team.start("worker"):
            assert command.process.wait(120) == 0, command.stderr
    sent = Counter(standin.prompts)
    assert all(sent[prompt] == 1 for prompt in standin.prompts[:finished])
    assert json.loads(command.stdout)["calls"] == len(sent) == 300

    (tmp_path / "alone").mkdir()
    undisturbed = Installation(tmp_path / "alone")
    undisturbed.json("ingest", SAMPLES, "-p", "p")
    assert undisturbed.run(*GENERATE).returncode == 0
    ours, theirs = (
        {item["id"]: item for item in each.json("export", "items", "-p", "p")} for each in (team, undisturbed)
    )
    assert ours == theirs and len(ours) == 24


def test_a_job_queued_while_redis_is_down_is_found_by_the_next_sweep(team):
    cut_off = Installation(team.folder, **team.env | {"REDIS_URL": f"redis://127.0.0.1:{services.free_port()}/0"})
    with cut_off.start("generate", "-p", "p", "--recipe", "quote", "--json") as command, team.start("worker"):
        assert command.process.wait(120) == 0, command.stderr
    assert json.loads(command.stdout)["passed"] > 50


def test_the_compose_file_runs_our_commands_beside_postgresql_and_redis():
    compose = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]
    assert set(compose) == {"web", "worker", "postgres", "redis"}
    assert [compose[name]["command"][0] for name in ("web", "worker")] == ["serve", "worker"]
    assert compose["web"]["environment"] == compose["worker"]["environment"]
    assert [name for name, service in compose.items() if "ports" in service] == ["web"]
