from django.db import migrations

from core.database import freeze_table


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]

    operations = [
        freeze_table("annotation_study", ["kind", "snapshot_id", "rubric", "sample", "overlap", "seed", "commitment"]),
        freeze_table("annotation_judgment"),
    ]
