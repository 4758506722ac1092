from django.db import migrations

from core.database import freeze_table


class Migration(migrations.Migration):
    dependencies = [("items", "0001_initial")]

    operations = [
        freeze_table(
            "items_item",
            [
                "digest",
                "key",
                "question",
                "choices",
                "answer",
                "language",
                "document_id",
                "start",
                "end",
                "before",
                "quote",
                "after",
                "verdict",
                "reason",
                "advice",
                "recipe",
                "model",
                "prompts",
            ],
        ),
        freeze_table("items_snapshot"),
        freeze_table("items_snapshotitem"),
    ]
