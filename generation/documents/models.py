from django.db import models

from core.projects.models import Project


class Company(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="companies")
    name = models.TextField()  # that of its latest filing
    named_in = models.PositiveSmallIntegerField(default=0)  # that filing's fiscal year
    english_name = models.TextField(blank=True)
    names = models.JSONField(default=list)  # all that it has filed under or called itself
    country = models.CharField(max_length=2, blank=True)


class CompanyKey(models.Model):
    """A filer code (`cik:...`, `dart:...`, `edinet:...`) or a normalised name (`name:...`)."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    key = models.TextField()
    company = models.ForeignKey(Company, models.CASCADE, related_name="keys")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_company_per_key")]


class Document(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="documents")
    digest = models.CharField(max_length=64)
    file_name = models.TextField()
    company = models.ForeignKey(Company, models.PROTECT, null=True, related_name="documents")
    filed_as = models.TextField(blank=True)  # the company's name at the time
    country = models.CharField(max_length=2, blank=True)
    language = models.CharField(max_length=3, blank=True)
    fiscal_year = models.PositiveSmallIntegerField(null=True)
    sections = models.JSONField()  # [{"title", "start", "end", "business"}], as offsets into the text
    created_at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()  # last, so that SQLite reads the other columns without passing over it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_document_per_content")]

    @property
    def business_spans(self) -> tuple[tuple[int, int], ...]:
        return tuple((section["start"], section["end"]) for section in self.sections if section["business"])

    @property
    def business_length(self) -> int:
        return sum(end - start for start, end in self.business_spans)

    @property
    def business_text(self) -> str:
        return "\n\n".join(self.text[start:end] for start, end in self.business_spans)
