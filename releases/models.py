from django.db import models

from annotation.models import Study
from core.projects.models import Project, User
from generation.items.models import Snapshot

VERSION_LENGTH = 40


class Release(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    version = models.CharField(max_length=VERSION_LENGTH)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="releases")
    study = models.ForeignKey(Study, models.PROTECT, null=True, related_name="releases")  # None: unaudited
    manifest = models.JSONField()
    bundle = models.TextField()  # the zip's name in the file storage
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_release_per_version")]
