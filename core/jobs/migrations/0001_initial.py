import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                ("params", models.JSONField(default=dict)),
                ("endpoint", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("running", "Running"), ("paused", "Paused"), ("done", "Done")],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("stage", models.PositiveSmallIntegerField(default=0)),
                ("units_total", models.PositiveIntegerField(default=0)),
                ("units_done", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("tallies", models.JSONField(default=dict)),
                ("budget_usd", models.FloatField(null=True)),
                ("committed_usd", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="jobs", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("units", models.JSONField()),
                ("lease", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("skip_failures", models.BooleanField(default=False)),
                ("crashes", models.PositiveSmallIntegerField(default=0)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="jobs.job"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["position", "id"], name="batch_order")],
            },
        ),
    ]
