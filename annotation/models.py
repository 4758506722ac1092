import uuid

from django.db import models
from django.db.models import Q

from core.projects.models import Project, User
from core.text import NAME_LENGTH
from generation.items.models import Item, Snapshot


class Label(models.TextChoices):
    ANSWERABLE = "answerable"
    UNANSWERABLE = "unanswerable"


class Study(models.Model):
    class Kind(models.TextChoices):
        ANSWERABILITY = "answerability"

    project = models.ForeignKey(Project, models.PROTECT, related_name="studies")
    name = models.CharField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=20, choices=Kind)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="studies")
    rubric = models.JSONField()  # the guidelines, as they were when the study began
    sample = models.JSONField()  # stratum -> items drawn
    overlap = models.PositiveSmallIntegerField()  # labels for each item
    seed = models.CharField(max_length=64)  # secret until the study is closed
    commitment = models.CharField(max_length=64)  # over the seed and the plan
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_study_per_name")]

    @property
    def size(self) -> int:
        return sum(self.sample.values())

    @property
    def labels_needed(self) -> int:
        return self.size * self.overlap


class Unit(models.Model):
    """An item's place in a study's queue."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="units", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="units")
    stratum = models.CharField(max_length=20)
    position = models.PositiveIntegerField()  # shuffled across the strata, so the order tells nothing
    languages = models.CharField(max_length=20)  # that a rater must read, such as "en,ko"
    free_slots = models.PositiveSmallIntegerField()

    class Meta:
        indexes = [models.Index(fields=["study", "position"], condition=Q(free_slots__gt=0), name="open_units")]
        constraints = [models.UniqueConstraint(fields=["study", "position"], name="one_unit_per_position")]


class Seat(models.Model):
    """A person's state in a study. Locking it puts their double clicks and second tabs in a row."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="seats")
    user = models.ForeignKey(User, models.PROTECT, related_name="seats")
    next_position = models.PositiveIntegerField(default=0)  # so that no search passes over their own labels
    labelled = models.PositiveIntegerField(default=0)
    unread_languages = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_seat_per_person")]


class Assignment(models.Model):
    class State(models.TextChoices):
        HELD = "held"
        DONE = "done"
        RETURNED = "returned"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.PROTECT, related_name="assignments", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="assignments")
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="assignments", db_index=False)
    slot = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    shown_at = models.DateTimeField()
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["study", "expires_at"], condition=Q(state="held"), name="held_assignments"),
            models.Index(fields=["seat", "shown_at"], name="assignments_in_order"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["unit", "slot"], condition=~Q(state="returned"), name="one_per_slot"),
            models.UniqueConstraint(fields=["unit", "seat"], condition=~Q(state="returned"), name="one_per_person"),
            models.UniqueConstraint(fields=["seat"], condition=Q(state="held"), name="one_held_at_a_time"),
        ]


class Judgment(models.Model):
    """Append-only: a correction points at what it replaces."""

    class Source(models.TextChoices):
        PERSON = "person"
        IMPORT = "import"
        MODEL = "model"

    study = models.ForeignKey(Study, models.PROTECT, related_name="judgments")
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="judgments")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="judgments")
    rater = models.ForeignKey(User, models.PROTECT, related_name="judgments")
    label = models.CharField(max_length=NAME_LENGTH)
    source = models.CharField(max_length=10, choices=Source, default=Source.PERSON)
    blind = models.BooleanField()  # an admin can look up the verdict
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="replaced_by")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment"], condition=Q(replaces=None), name="one_first_judgment")
        ]
