from datetime import timedelta

from django.utils import timezone

from annotation.labels import standing
from annotation.models import Assignment
from annotation.studies import close_study, create_study
from tests.factories import client_of, label_all, make_items, member, number_of

HTMX = {"HX-Request": "true"}


def shown(client, study):
    return client.get(f"/review/{study.pk}/").context["card"]


def send(client, card, label, **more):
    return client.post(f"/review/judge/{card.assignment}/", {"label": label, **more}, headers=HTMX)


def expire_leases():
    Assignment.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def test_the_page_shows_the_item_its_answer_and_its_source_as_text(project, annotator):
    make_items(project, 1, question="<script>Q</script>", before="Before ", quote="<i>quote</i>")
    page = annotator.get(f"/review/{create_study(project=project, name='s').pk}/").text
    assert "&lt;script&gt;Q" in page and "Before <mark>&lt;i&gt;quote&lt;/i&gt;</mark>" in page
    assert '<li class="gold"><span>Option v of 0</span>' in page


def test_each_person_gets_each_item_once_and_no_item_gets_a_third_label(project, study, annotator, teammate):
    for person in (annotator, teammate):
        assert sorted(map(number_of, label_all(person, study))) == list(range(10))
    third = client_of(member(project, "third", "annotator"))
    assert "You are finished" in third.get(f"/review/{study.pk}/").text


def test_reloading_shows_the_same_item(study, annotator):
    assert shown(annotator, study) == shown(annotator, study)


def test_a_double_click_stores_one_label_and_skips_no_item(study, annotator):
    card = shown(annotator, study)
    first, second = (send(annotator, card, "answerable").context["card"] for _ in range(2))
    assert first == second != card
    assert study.judgments.count() == 1


def test_a_second_tab_cannot_change_a_label_unnoticed(study, annotator):
    card = shown(annotator, study)
    send(annotator, card, "answerable")
    assert "that label stands" in send(annotator, card, "unanswerable").text
    assert study.judgments.get().label == "answerable"


def test_going_back_corrects_a_label_and_keeps_the_first(study, annotator):
    first, second = label_all(annotator, study, limit=2)
    held = shown(annotator, study)
    for current, earlier in ((held, second), (second, first)):
        page = annotator.get(f"/review/{study.pk}/back/{current.assignment}/")
        assert (page.context["card"], page.context["own_label"]) == (earlier, "answerable")
    after = send(annotator, first, "unanswerable", revise="1")
    assert (after.context["card"], after.context["labelled"]) == (held, 2)
    assert study.judgments.count() == 3
    assert sorted(standing(study.judgments.all()).values_list("label", flat=True)) == [
        "answerable",
        "unanswerable",
    ]


def test_a_drop_outs_item_goes_to_someone_else_once_the_lease_ends(project, annotator, teammate):
    make_items(project, 1)
    study = create_study(project=project, name="s", overlap=1)
    abandoned = shown(annotator, study)
    assert "Others hold the remaining items" in teammate.get(f"/review/{study.pk}/").text
    expire_leases()
    assert len(label_all(teammate, study)) == 1
    assert "was not stored" in send(annotator, abandoned, "answerable").text
    assert study.judgments.get().rater == teammate.user


def test_a_late_label_counts_if_nobody_took_the_item(study, annotator):
    card = shown(annotator, study)
    expire_leases()
    send(annotator, card, "answerable")
    assert study.judgments.count() == 1


def test_items_in_a_language_that_someone_does_not_read_go_to_others(project, annotator, teammate):
    make_items(project, 3)
    make_items(project, 3, language="ko")
    study = create_study(project=project, name="s", overlap=1)
    while (card := shown(annotator, study)).language != "ko":
        send(annotator, card, "answerable")
    annotator.post(f"/review/{study.pk}/languages/", {"unread": "ko"})
    label_all(annotator, study)
    assert [card.language for card in label_all(teammate, study)] == ["ko"] * 3
    assert study.judgments.count() == 6


def test_a_closed_study_takes_no_label(study, annotator):
    card = shown(annotator, study)
    close_study(study)
    assert "has been closed" in send(annotator, card, "answerable").text
    assert not study.judgments.exists()


def test_nobody_labels_anothers_assignment_or_sends_another_label(study, annotator, teammate):
    card = shown(annotator, study)
    assert send(teammate, card, "answerable").status_code == 404
    assert send(annotator, card, "maybe").status_code == 400


def test_an_admins_labels_are_marked_as_not_blind(study, owner, annotator):
    for person in (owner, annotator):
        label_all(person, study, limit=1)
    assert dict(study.judgments.values_list("rater__name", "blind")) == {"owner": False, "annotator": True}
