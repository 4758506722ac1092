import hashlib
import io
import json
import os
import subprocess
import sys
import zipfile

import pytest

from annotation.studies import create_study
from core.errors import UserError
from releases.services import create_release
from tests.factories import label_all, make_items, number_of


@pytest.fixture
def study(project, annotator, teammate):
    """Of 30 passed items, both raters fault item 1, and one faults item 2."""
    make_items(project, 30, 5)
    study = create_study(project=project, name="audit")
    for person, bad in ((annotator, (1, 2)), (teammate, (1,))):
        label_all(person, study, lambda card, bad=bad: "unanswerable" if number_of(card) in bad else "answerable")
    return study


@pytest.fixture
def folder(project, study, tmp_path):
    create_release(project=project, version="1.0", study=study, out=tmp_path / "out")
    return tmp_path / "out"


def rows(folder, split):
    return [json.loads(line) for line in (folder / "data" / f"{split}.jsonl").read_text().splitlines()]


def test_rejected_bad_and_disputed_items_do_not_ship(folder):
    test, dev = rows(folder, "test"), rows(folder, "dev")
    assert {row["question"] for row in test + dev} == {f"Question {number}?" for number in {*range(30)} - {1, 2}}
    assert not {row["company"] for row in test} & {row["company"] for row in dev}
    assert len(json.loads((folder / "manifest.json").read_text())["removed"]) == 2


def test_the_manifest_hashes_every_other_file(folder):
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["files"] == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert json.loads(files["audit.json"])["confusion"]["passed_bad"] == 2


def test_a_release_names_no_rater_and_keeps_an_open_studys_seed(folder, study):
    everything = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert b"teammate" not in everything and study.seed.encode() not in everything


def test_the_download_holds_the_same_files(project, folder, owner):
    reply = owner.get(f"/releases/{project.releases.get().pk}/download/")
    with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
        assert archive.read("krxreview_alpha_1_0/manifest.json") == (folder / "manifest.json").read_bytes()


def test_neither_a_version_nor_a_folder_is_overwritten(project, study, folder):
    with pytest.raises(UserError, match="exists already"):
        create_release(project=project, version="1.0", study=study)
    with pytest.raises(UserError, match="not an empty folder"):
        create_release(project=project, version="1.1", study=study, out=folder)
    with pytest.raises(UserError, match="A version is"):
        create_release(project=project, version="../1", study=study)


def test_an_unaudited_release_says_so_and_still_omits_items_known_to_be_bad(project, study, tmp_path):
    manifest = create_release(project=project, version="2", study=None, out=tmp_path).manifest
    assert (manifest["audit"], len(manifest["removed"]), "audit.json" in manifest["files"]) == (
        "none",
        2,
        False,
    )
    assert "**Unaudited.**" in (tmp_path / "README.md").read_text()


def test_an_item_judged_bad_stays_out_when_it_is_generated_anew(project, study, tmp_path):
    make_items(project, 1, key="key-1")
    make_items(project, 1, key="key-3")
    create_release(project=project, version="2", study=None, out=tmp_path)
    shipped = {row["question"] for row in rows(tmp_path, "test") + rows(tmp_path, "dev")}
    assert "Question 35?" not in shipped and "Question 36?" in shipped


def test_a_kinder_second_audit_cannot_hide_the_first(project, study, annotator, tmp_path):
    second = create_study(project=project, name="again", sample=10, overlap=1)
    label_all(annotator, second)
    create_release(project=project, version="2", study=second, out=tmp_path)
    card = (tmp_path / "README.md").read_text()
    assert "not the only audit" in card and "| audit | these same items | 2 of 30 |" in card


def test_a_study_needs_labels_and_an_unfinished_one_is_marked(project, owner, tmp_path):
    make_items(project, 30)
    study = create_study(project=project, name="s", sample=10, overlap=1)
    with pytest.raises(UserError, match="no audit to release"):
        create_release(project=project, version="1", study=study)
    label_all(owner, study, limit=2)
    assert create_release(project=project, version="1", study=study, out=tmp_path).manifest["audit"] == "partial"
    card = (tmp_path / "README.md").read_text()
    assert "**Partly audited.** 2 of the 10" in card and "Self-reviewed" in card and "confidence" not in card


def test_the_real_harness_runs_both_tasks_offline_from_another_folder(folder, tmp_path, standin):
    def harness(task, *model):
        offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}
        command = [
            sys.executable,
            "-m",
            "lm_eval",
            "--include_path",
            folder / "lm_eval",
            "--tasks",
            task,
            *model,
        ]
        done = subprocess.run(
            [*command, "--log_samples", "--output_path", task],
            cwd=tmp_path,
            env=os.environ | offline,
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode()[-3000:]
        results, samples = (next((tmp_path / task).rglob(pattern)).read_text() for pattern in ("results*", "samples*"))
        return json.loads(results)["results"][task], [json.loads(line) for line in samples.splitlines()]

    test, dev = rows(folder, "test"), rows(folder, "dev")
    _, samples = harness("krxreview_alpha_1_0", "--model", "dummy")
    assert [(sample["doc"]["id"], int(sample["target"])) for sample in samples] == [
        (row["id"], row["answer"]) for row in test
    ]
    prompt = samples[0]["arguments"]["gen_args_0"]["arg_0"]
    assert prompt.count("### Question:") == 4 and prompt.startswith(
        f"### Question: {dev[0]['question']}\n### Options:\nA. "
    )
    assert f"### Answer: {'ABCDE'[dev[0]['answer']]}\n\n" in prompt

    standin.override = lambda prompt, body: "A pump maker" if test[0]["question"] in prompt else "The answer is **D**."
    chat = [
        "--model",
        "local-chat-completions",
        "--model_args",
        f"model=m,base_url={standin.url}/chat/completions",
    ]
    results, _ = harness("krxreview_alpha_1_0_chat", *chat, "--apply_chat_template")
    assert results["acc,none"] == pytest.approx(sum(row["answer"] == 3 for row in test[1:]) / len(test))
    assert results["unparsed,none"] == pytest.approx(1 / len(test))
