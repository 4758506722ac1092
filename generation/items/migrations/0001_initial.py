import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("documents", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("key", models.CharField(max_length=64)),
                ("question", models.TextField()),
                ("choices", models.JSONField()),
                ("choice_count", models.PositiveSmallIntegerField()),
                ("answer", models.PositiveSmallIntegerField(null=True)),
                ("language", models.CharField(max_length=3)),
                ("start", models.PositiveIntegerField(null=True)),
                ("end", models.PositiveIntegerField(null=True)),
                ("before", models.TextField(blank=True)),
                ("quote", models.TextField(blank=True)),
                ("after", models.TextField(blank=True)),
                ("verdict", models.CharField(choices=[("passed", "Passed"), ("rejected", "Rejected")], max_length=10)),
                ("reason", models.TextField(blank=True)),
                ("advice", models.TextField(blank=True)),
                ("recipe", models.CharField(max_length=100)),
                ("model", models.TextField(blank=True)),
                ("prompts", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="documents.document",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="items", to="projects.project"
                    ),
                ),
                (
                    "replaced_by",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="replaces", to="items.item"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("passed", models.PositiveIntegerField()),
                ("rejected", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="snapshots", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SnapshotItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("held_out", models.BooleanField()),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="frozen_in", to="items.item"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="items.snapshot",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "key"], name="item_revisions"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="one_item_per_content"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("choice_count", 0), ("choice_count__range", (2, 10)), _connector="OR"),
                name="two_to_ten_choices",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("answer__lt", models.F("choice_count"))), name="answer_is_a_choice"
            ),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_snapshot_per_name"),
        ),
        migrations.AddConstraint(
            model_name="snapshotitem",
            constraint=models.UniqueConstraint(fields=("snapshot", "item"), name="item_once_per_snapshot"),
        ),
    ]
