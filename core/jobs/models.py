from django.db import models
from django.utils import timezone

from core.projects.models import Project, User


class Job(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        DONE = "done"

    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    kind = models.CharField(max_length=30)  # a key of settings.JOB_KINDS
    params = models.JSONField(default=dict)
    endpoint = models.TextField(blank=True)  # only a runner that has this endpoint may take the job
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    stage = models.PositiveSmallIntegerField(default=0)
    units_total = models.PositiveIntegerField(default=0)  # in the current stage
    units_done = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)  # why it paused, or what it is waiting for
    tallies = models.JSONField(default=dict)  # stage key -> {"kept": n, "dropped": {cause: n}, "notes": {note: n}}
    budget_usd = models.FloatField(null=True)
    committed_usd = models.FloatField(default=0)  # spent, plus the most that calls in flight can cost
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)


class Batch(models.Model):
    """Units of one stage that one runner does together. It is deleted in the transaction that saves its result."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="batches")
    position = models.PositiveIntegerField()
    units = models.JSONField()
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)  # moved on by the holder's heartbeat
    skip_failures = models.BooleanField(default=False)  # give up on what keeps failing, rather than pause
    crashes = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["position", "id"], name="batch_order")]
