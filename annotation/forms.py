from typing import Any

from django import forms

from annotation.studies import OVERLAP, PER_STRATUM, Sample
from core.jobs.models import Job
from core.projects.models import Project
from core.text import NAME_LENGTH
from generation.pipeline.models import Run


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


class StudyPageForm(StudyForm):
    source = forms.ChoiceField(label="Sample from", required=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        runs = Run.objects.filter(job__project=project, job__state=Job.State.DONE).select_related("job")
        self.fields["source"].choices = [  # type: ignore[attr-defined]
            ("", "The current items"),
            *((f"run:{run.number}", f"Run {run.number}: {run.recipe}, {run.model or 'no model'}") for run in runs),
            *((f"snapshot:{name}", name) for name in project.snapshots.values_list("name", flat=True)),
        ]

    def clean(self) -> dict[str, Any]:
        kind, _, which = self.cleaned_data.pop("source", "").partition(":")
        return self.cleaned_data | ({kind: int(which) if kind == "run" else which} if kind else {})
