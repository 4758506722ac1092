from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from core.commands import ProductCommand, Result, add_project, validated
from core.errors import UserError
from core.projects.services import open_project
from generation.documents.forms import StatedFactsForm
from generation.documents.terminal import ingest_paths, summary


class Command(ProductCommand):
    help = "Read filings from files, folders and zips into a project, which is created if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        add_project(parser)
        stated = parser.add_argument_group("for files that do not state these")
        stated.add_argument("--company", metavar="NAME")
        stated.add_argument("--country", metavar="CODE", help="such as US, KR or JP")
        stated.add_argument("--language", metavar="CODE", help="such as en, ko or ja")
        stated.add_argument("--fiscal-year", metavar="YEAR")

    def run(self, options: Namespace) -> Result:
        stated = validated(StatedFactsForm(vars(options))).cleaned_data
        project = open_project(options.project)
        result = ingest_paths(project, options.paths, stated)
        if not result.added and not result.known:
            raise UserError("No filing could be read.")
        return Result(asdict(result), summary(project, result))
