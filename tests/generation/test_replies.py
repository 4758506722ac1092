import json

import pytest

from generation.pipeline.replies import read_question_and_answer, read_verdict, read_wrong_answer
from tests.shared_data import shared


@pytest.mark.parametrize(
    "reply",
    [
        "Q: What does Acme make?\nA: Pumps.",
        "Q: What does Acme make? A: Pumps.",
        "What does Acme make?\nA: Pumps.",
        "Here you go:\n\n**Question:** What does Acme make?\n\n**Answer:** Pumps.\n\nHope that helps.",
        "Q:\nWhat does Acme make?\nA:\nPumps.\nQ: Where?\nA: Ohio.",
        "질문: What does Acme make?\n답: Pumps.",
        "Q：What does Acme make?A：Pumps.",
    ],
)
def test_a_question_and_answer_are_read_however_they_are_dressed(reply):
    assert read_question_and_answer(reply) == ("What does Acme make?", "Pumps.")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Q: What does Acme make?",
        "Q: What?\nA:",
        "Q: <question>\nA: <answer>",
        "I cannot help.",
        "*#\n" * 5000,
    ],
)
def test_anything_less_is_unparsed(reply):
    assert read_question_and_answer(reply) is None


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('**Good Wrong Answer:** "Valves."', "Valves."),
        ("Valves.\n\nThis is plausible because...", "Valves."),
        ("I'm sorry, I can't do that.", ""),
        ("I won't help create misleading claims.", ""),
        ("Making things up is not something that I can do.", ""),
        ("Sure! It makes valves.", ""),
        ("Here is one that would do:\n\nValves.", "Valves."),
        ("Phase I trials for Class I railroads.", "Phase I trials for Class I railroads."),
        ('{"wrong": "Valv', ""),
        ("Question: What does Acme make?\nGold Answer: Pumps.", ""),
    ],
)
def test_a_wrong_answer_is_the_option_alone(reply, expected):
    assert read_wrong_answer(reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("All is well. [[Yes]]", True),
        ("[[ no ]]", False),
        ("1. [[No]]\n2. [[No]]\n\n**Decision: [[Yes]]**", True),
        ("Return [[Yes]] if answerable and [[No]] if not.", None),
        ("1. [[No]]\n6. [[Yes]]", None),
        ("Yes", None),
    ],
)
def test_a_verdict_is_never_guessed(reply, expected):
    assert read_verdict(reply) is expected


def test_real_malformed_replies_yield_clean_text_or_nothing():
    replies = [json.loads(line) for line in (shared("model-replies") / "replies.jsonl").read_text().splitlines()]
    pairs = [read_question_and_answer(each["reply"]) for each in replies if each["kind"] == "qa_fewshot"]
    assert sum(map(bool, pairs)) >= 20
    for each in replies:
        text = each["reply"]
        for part in (*(read_question_and_answer(text) or ()), read_wrong_answer(text)):
            assert "\n" not in part and not part.startswith(("{", "Q:", "Question:"))
        if "[[Yes]]" in text and "[[No]]" in text and not text.rstrip().endswith("]]"):
            assert read_verdict(text) is None
