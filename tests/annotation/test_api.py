from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test import Client

from annotation.studies import create_study
from core.projects.links import new_api_token
from tests.factories import make_items, member


def api_of(user):
    return Client(headers={"Authorization": f"Token {new_api_token(user)}"})


def judge(api, card, label="answerable", **more):
    url = f"/api/assignments/{card['assignment']}/judgment/"
    return api.post(url, {"label": label, **more}, content_type="application/json")


def test_a_judgment_returns_the_next_item_until_none_is_left(study, annotator):
    api = api_of(annotator.user)
    card, questions = api.post(f"/api/studies/{study.pk}/next/").json(), set()
    while card:
        questions.add(card["question"])
        card = judge(api, card).json()["next"]
    assert len(questions) == study.judgments.count() == 10
    assert api.post(f"/api/studies/{study.pk}/next/").status_code == 204


def test_sending_it_again_changes_nothing(study, annotator):
    api = api_of(annotator.user)
    card = api.post(f"/api/studies/{study.pk}/next/").json()
    assert judge(api, card).json() == judge(api, card).json()
    assert judge(api, card, "unanswerable").status_code == 409
    assert study.judgments.count() == 1
    assert judge(api, card, "unanswerable", revise=True).status_code == 200
    assert study.judgments.latest("pk").replaces.label == "answerable"


def test_bad_labels_and_tokens_are_refused_plainly(study, annotator, outsider):
    api, url = api_of(annotator.user), f"/api/studies/{study.pk}/next/"
    refused = judge(api, api.post(url).json(), "maybe")
    assert (refused.status_code, refused.json()) == (
        400,
        {"label": ["The label must be answerable or unanswerable."]},
    )
    assert Client(headers={"Authorization": "Token wrong"}).post(url).status_code == 401
    assert api_of(outsider.user).post(url).status_code == 404


def test_many_people_at_once_with_two_tabs_each_give_every_item_exactly_its_labels(project):
    make_items(project, 60)
    study = create_study(project=project, name="s", sample="all", overlap=3)
    tabs = [api_of(user) for number in range(6) for user in [member(project, f"p{number}", "annotator")] * 2]

    def work(api):
        card = api.post(f"/api/studies/{study.pk}/next/")
        card, acknowledged = card.json() if card.status_code == 200 else None, set()
        while card:
            acknowledged.add(card["assignment"])
            card = judge(api, card).json()["next"]
        connection.close()
        return acknowledged

    with ThreadPoolExecutor(len(tabs)) as pool:
        acknowledged = set().union(*pool.map(work, tabs))
    assert sorted(str(each) for each in study.judgments.values_list("assignment", flat=True)) == sorted(acknowledged)
    assert set(Counter(study.judgments.values_list("unit", flat=True)).values()) == {3}
    assert len(set(study.judgments.values_list("unit", "rater"))) == 180
