from django import forms

from annotation.models import Study
from annotation.studies import OVERLAP, PER_STRATUM, Sample, create_study
from core.projects.models import Project, User
from core.text import NAME_LENGTH


class StudyForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, help_text="Annotators see it.")
    sample = forms.CharField(
        label="Items to review",
        required=False,
        max_length=9,
        help_text=f"A total, or all. Empty: up to {PER_STRATUM} passed and {PER_STRATUM} rejected.",
    )
    overlap = forms.IntegerField(
        label="Labels per item",
        min_value=1,
        max_value=100,
        initial=OVERLAP,
        help_text="Each by a different person.",
    )

    def clean_sample(self) -> Sample:
        sample = self.cleaned_data["sample"].lower()
        if sample in ("", "all"):
            return "all" if sample else None
        if not sample.isdecimal() or int(sample) == 0:
            raise forms.ValidationError("Give a whole number of at least 1, or all.")
        return int(sample)

    def create(self, project: Project, *, snapshot: str | None = None, actor: User | None = None) -> Study:
        return create_study(project=project, snapshot=snapshot, actor=actor, **self.cleaned_data)
