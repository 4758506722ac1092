import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("documents", "0001_initial"),
        ("items", "0001_initial"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="run",
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("recipe", models.CharField(max_length=100)),
                ("language", models.CharField(blank=True, max_length=3)),
                ("per_document", models.PositiveIntegerField()),
                ("item_limit", models.PositiveIntegerField(null=True)),
                ("document_ids", models.JSONField()),
                ("left_out", models.JSONField()),
                ("signature", models.CharField(max_length=64)),
                ("written_languages", models.JSONField(default=list)),
                ("known_items_right", models.PositiveSmallIntegerField(null=True)),
                ("checker_trusted", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("before", models.TextField(blank=True)),
                ("quote", models.TextField()),
                ("after", models.TextField(blank=True)),
                ("language", models.CharField(max_length=3)),
                ("question", models.TextField(blank=True)),
                ("answer", models.TextField(blank=True)),
                ("distractors", models.JSONField(default=list)),
                ("written_by_model", models.BooleanField(default=False)),
                ("fault", models.TextField(blank=True)),
                ("dropped", models.TextField(blank=True)),
                ("call_ids", models.JSONField(default=list)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="documents.document"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="candidates",
                        to="items.item",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="candidates", to="pipeline.run"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "position"), name="one_candidate_per_position")],
            },
        ),
    ]
