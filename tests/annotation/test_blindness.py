import re

from django.test import Client

from annotation.models import Judgment, Study, Unit
from core.projects.links import new_api_token
from generation.items.models import Item
from tests.factories import label_all
from tests.triggers import unfrozen


def everything_fetchable(client, study):
    api = Client(headers={"Authorization": f"Token {new_api_token(client.user)}"})
    pages = ["/", f"/review/{study.pk}/", f"/review/{study.pk}/back/"]
    pages.append(f"/review/source/{client.get(pages[1]).context['card'].assignment}/")
    replies = [client.get(page, headers=headers) for page in pages for headers in ({}, {"HX-Request": "true"})]
    replies.append(api.post(f"/api/studies/{study.pk}/next/"))
    assert {reply.status_code for reply in replies} == {200}
    return [re.sub(r'"[A-Za-z0-9]{64}"', "CSRF", reply.text) for reply in replies]


def test_flipping_every_hidden_field_changes_nothing_that_a_rater_can_fetch(study, annotator, teammate):
    label_all(teammate, study)
    label_all(annotator, study, limit=2)
    before = everything_fetchable(annotator, study)
    with unfrozen():
        passed = list(Item.objects.filter(verdict="passed").values_list("pk", flat=True))
        Item.objects.update(verdict="passed", reason="", advice="unanswerable", model="m", recipe="quote")
        Item.objects.filter(pk__in=passed).update(verdict="rejected", reason="Flipped")
        Unit.objects.update(stratum="rejected")
        Judgment.objects.filter(rater=teammate.user).update(label="unanswerable")
        Study.objects.update(seed="0", sample={"passed": 1, "rejected": 9})
    assert everything_fetchable(annotator, study) == before


def test_a_raters_page_is_given_no_record_that_could_reveal_a_verdict(study, annotator):
    context = annotator.get(f"/review/{study.pk}/").context
    records = {name for name in context.keys() if hasattr(context[name], "_meta")}  # noqa: SIM118
    assert records == {"user"}
