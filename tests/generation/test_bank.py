import pytest
from django.db import IntegrityError, transaction

from core.errors import UserError
from generation.items.bank import current_items
from generation.items.snapshots import freeze, items_of
from tests.factories import make_items


def test_the_same_item_with_its_options_in_another_order_is_not_added_again(project):
    same = {"key": "k", "question": "Q?"}
    (first,) = make_items(project, 1, choices=["a", "b"], answer=0, **same)
    assert make_items(project, 1, choices=["b", "a"], answer=1, **same) == [first]


def test_one_revision_is_current_the_latest_of_the_best_kind(project):
    (first,) = make_items(project, 1, key="k")
    make_items(project, 0, 1, key="k", model="m")
    assert list(current_items(project)) == [first]
    (second,) = make_items(project, 1, key="k")
    assert list(current_items(project)) == [second]
    (written,) = make_items(project, 1, key="k", model="m")
    make_items(project, 1, key="k")
    assert list(current_items(project)) == [written]


def test_a_snapshot_keeps_its_items_while_the_bank_moves_on(project):
    items = make_items(project, 20, 3)
    snapshot = freeze(project=project)
    assert freeze(project=project) == snapshot
    make_items(project, 1, key="key-0")
    assert set(items_of(snapshot)) == set(items)
    assert (snapshot.passed, snapshot.rejected) == (20, 3)
    assert freeze(project=project).digest != snapshot.digest


def test_one_company_is_held_out_for_the_examples(project):
    make_items(project, 22)
    snapshot = freeze(project=project, name="v1")
    held, tested = ({item.document.company for item in items_of(snapshot, held_out=side)} for side in (True, False))
    assert len(held) == 1 and not held & tested
    with pytest.raises(UserError, match="exists already"):
        freeze(project=project, name="v1")


def test_the_database_refuses_an_answer_that_is_no_option(project):
    with pytest.raises(IntegrityError), transaction.atomic():
        make_items(project, 1, answer=5)
