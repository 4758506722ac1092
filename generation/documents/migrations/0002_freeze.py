from django.db import migrations

from core.database import freeze_table


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial")]

    operations = [freeze_table("documents_document", ["digest", "text"])]
