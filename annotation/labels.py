"""Reading the labels that stand, and what they make of each item."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from django.db.models import QuerySet

from annotation.models import Judgment, Label, Study
from core.projects.models import Project
from core.tables import Table
from generation.items.models import PUBLIC_ID_LENGTH, Item, Verdict

Finding = Literal["good", "bad", "split"]


def standing(judgments: QuerySet[Judgment]) -> QuerySet[Judgment]:
    """People's labels that no correction has replaced. A model's labels never count."""
    return judgments.filter(replaced_by=None).exclude(source=Judgment.Source.MODEL)


def labels_by_unit(study: Study) -> dict[tuple[int, str], list[str]]:
    """Keyed by the unit and its stratum."""
    labels = defaultdict(list)
    for unit, stratum, label in standing(study.judgments.all()).values_list("unit", "unit__stratum", "label"):
        labels[unit, stratum].append(label)
    return labels


def finding(labels: Sequence[str]) -> Finding:
    if Label.UNANSWERABLE not in labels:
        return "good"
    return "split" if Label.ANSWERABLE in labels else "bad"


def faulted_ids(project: Project, items: QuerySet[Item]) -> set[str]:
    """The public ids of those items that anyone, in any study and in any revision, holds to be unanswerable.

    A rewrite that quality control rejected as well taints only its own wording. The match is made here, because
    PostgreSQL can plan it as a quadratic join.
    """
    judgments = standing(Judgment.objects.filter(study__project=project, label=Label.UNANSWERABLE))
    judged = judgments.values_list("unit__item__key", "unit__item__question", "unit__item__verdict")
    tainted = {(key, None if verdict == Verdict.PASSED else question) for key, question, verdict in judged}
    return {
        digest[:PUBLIC_ID_LENGTH]
        for digest, key, question in items.values_list("digest", "key", "question").iterator(chunk_size=5000)
        if (key, None) in tainted or (key, question) in tainted
    }


def label_table(judgments: QuerySet[Judgment]) -> Table:
    columns = ("study", "item", "rater", "label", "blind", "time")
    fields = ("study__name", "unit__item__digest", "rater__name", "label", "blind", "created_at")
    values = standing(judgments).order_by("pk").values_list(*fields).iterator(chunk_size=5000)
    rows = (
        dict(
            zip(
                columns,
                (study, item[:PUBLIC_ID_LENGTH], *rest, time.isoformat(timespec="seconds")),
                strict=True,
            )
        )
        for study, item, *rest, time in values
    )
    return Table(columns, rows)
