"""Fills a scratch installation faster than people or models would: `items COUNT`, or `labels STUDY`."""

import os
import random
import sys

import django

WORDS = ("revenue", "subsidiary", "strategy", "logistics", "dividend", "overseas", "capacity", "반도체", "매출", "사업")


def add_items(count: int) -> None:
    """Of about 1 KB each, a tenth of them rejected."""
    from django.db import transaction

    from core.projects.models import Project
    from generation.items import bank
    from generation.items.models import Item

    project, rng = Project.objects.get(), random.Random(count)
    documents = list(project.documents.defer("text"))
    for first in range(0, count, 1000):
        items = []
        for number in range(first, min(first + 1000, count)):
            question, quote, *choices = (" ".join(rng.choices(WORDS, k=16)) for _ in range(7))
            items.append(
                Item(
                    key=str(number),
                    question=question,
                    choices=choices,
                    answer=number % 5,
                    language="en",
                    document=rng.choice(documents),
                    quote=quote,
                    verdict="passed" if number % 10 else "rejected",
                )
            )
        with transaction.atomic():
            bank.add_items(project, items)


def add_labels(study_id: int) -> None:
    """One random label for each item of the study."""
    from annotation.models import Judgment, Study
    from core.projects.services import open_user

    study, rater, rng = Study.objects.get(pk=study_id), open_user("seeded"), random.Random(0)
    units = study.units.values_list("pk", flat=True)
    labels = rng.choices(["answerable", "unanswerable"], [19, 1], k=len(units))
    Judgment.objects.bulk_create(
        (
            Judgment(study=study, unit_id=unit, rater=rater, label=label, blind=True)
            for unit, label in zip(units, labels, strict=True)
        ),
        batch_size=2000,
    )


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "krxreview.settings"
    django.setup()
    {"items": add_items, "labels": add_labels}[sys.argv[1]](int(sys.argv[2]))
