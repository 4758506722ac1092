from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection


@contextmanager
def unfrozen():
    """Lifts the triggers that keep records from changing."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            lift, restore = ["SET session_replication_role = replica"], ["RESET session_replication_role"]
        else:
            triggers = cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
            lift, restore = [f"DROP TRIGGER {name}" for name, _ in triggers], [sql for _, sql in triggers]
        for statement in lift:
            cursor.execute(statement)
        try:
            yield
        finally:
            for statement in restore:
                cursor.execute(statement)


def empty_frozen_tables():
    """Django empties SQLite's tables with DELETE, which the triggers refuse."""
    if connection.vendor == "sqlite":
        with unfrozen():
            call_command("flush", interactive=False, inhibit_post_migrate=True)
