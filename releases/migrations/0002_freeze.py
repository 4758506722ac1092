from django.db import migrations

from core.database import freeze_table


class Migration(migrations.Migration):
    dependencies = [("releases", "0001_initial")]

    operations = [freeze_table("releases_release")]
