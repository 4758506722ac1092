from django.db import models

from core.jobs.models import Job
from core.text import NAME_LENGTH
from generation.documents.models import Document
from generation.items.models import Item


class Run(models.Model):
    """One use of a recipe. The model, its concurrency and its budget are on the job."""

    job = models.OneToOneField(Job, models.PROTECT, primary_key=True, related_name="run")
    number = models.PositiveIntegerField()  # within the project
    recipe = models.CharField(max_length=NAME_LENGTH)
    language = models.CharField(max_length=3, blank=True)
    per_document = models.PositiveIntegerField()
    item_limit = models.PositiveIntegerField(null=True)
    document_ids = models.JSONField()
    left_out = models.JSONField()  # sentences on the documents that the run cannot use
    signature = models.CharField(max_length=64)  # equal for runs that would make the same items
    written_languages = models.JSONField(default=list)  # those in which the model passed its trial
    known_items_right = models.PositiveSmallIntegerField(null=True)
    checker_trusted = models.BooleanField(default=False)

    @property
    def model(self) -> str:
        return str(self.job.params["model"])

    @property
    def items(self) -> models.QuerySet[Item]:
        """All that it wrote, including any that another revision has replaced."""
        return Item.objects.filter(pk__in=self.candidates.values("item"))


class Candidate(models.Model):
    """An item in the making. It stays when it is dropped, with the cause."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="candidates")
    position = models.PositiveIntegerField()
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    before = models.TextField(blank=True)
    quote = models.TextField()
    after = models.TextField(blank=True)
    language = models.CharField(max_length=3)
    question = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    distractors = models.JSONField(default=list)  # drafts, until the recipe has chosen four
    written_by_model = models.BooleanField(default=False)
    fault = models.TextField(blank=True)  # found by the recipe's own rules; quality control acts on it
    dropped = models.TextField(blank=True)
    call_ids = models.JSONField(default=list)
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="candidates")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_candidate_per_position")]
