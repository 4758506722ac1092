from argparse import ArgumentParser, Namespace

from core.commands import ProductCommand, Result, add_actions
from core.projects.services import find_project
from generation.items.snapshots import freeze


class Command(ProductCommand):
    help = "Freeze a project's items under a name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        (create,) = add_actions(parser, create="Freeze the project's current items.")
        create.add_argument("name", metavar="NAME")

    def run(self, options: Namespace) -> Result:
        snapshot = freeze(project=find_project(options.project), name=options.name)
        return Result(
            {field: getattr(snapshot, field) for field in ("name", "digest", "passed", "rejected")},
            f"Froze {snapshot.passed:,} passed and {snapshot.rejected:,} rejected items as {snapshot.name}.",
        )
