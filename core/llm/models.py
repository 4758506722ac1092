from django.db import models

from core.jobs.models import Job


class Call(models.Model):
    """A model's reply, kept so that nothing is paid for twice. A transient failure is never stored."""

    key = models.CharField(max_length=64, unique=True)  # over all that shapes the reply
    job = models.ForeignKey(Job, models.PROTECT, related_name="calls")  # the one that paid
    endpoint = models.TextField()
    request = models.JSONField()  # as it was sent
    reply = models.TextField()
    refusal = models.TextField()
    finish_reason = models.TextField()
    input_tokens = models.PositiveIntegerField(null=True)
    output_tokens = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
