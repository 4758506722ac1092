from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotation.studies import find_study
from core.commands import ProductCommand, Result, add_actions
from core.errors import UserError
from core.projects.services import find_project
from releases.services import create_release, latest_labelled_study

AUDITS = {"complete": "Audited", "partial": "Partly audited", "none": "Unaudited"}


class Command(ProductCommand):
    help = "Write an audited release."

    def add_arguments(self, parser: ArgumentParser) -> None:
        (create,) = add_actions(parser, create="Write items, audit figures, a manifest and evaluation tasks.")
        create.add_argument("release_version", metavar="VERSION")
        create.add_argument("--out", required=True, type=Path, metavar="DIR", help="a new or empty folder")
        audit = create.add_mutually_exclusive_group()
        audit.add_argument("--study", metavar="NAME", help="default: the latest that has labels")
        audit.add_argument("--unaudited", action="store_true", help="release without a review, and say so")
        create.add_argument("--snapshot", metavar="NAME", help="with --unaudited; default: the current items")

    def run(self, options: Namespace) -> Result:
        project, study = find_project(options.project), None
        if not options.unaudited:
            study = find_study(project, options.study) if options.study else latest_labelled_study(project)
            if study is None:
                raise UserError(f"No study in {project.name} has labels yet. Review a sample, or pass --unaudited.")
        manifest = create_release(
            project=project,
            version=options.release_version,
            study=study,
            snapshot=options.snapshot,
            out=options.out,
        ).manifest
        return Result(
            manifest | {"path": str(options.out)},
            f"{AUDITS[manifest['audit']]} release {manifest['version']} is in {options.out}: "
            f"{manifest['items']['test']:,} test and {manifest['items']['dev']:,} dev items, "
            f"with {len(manifest['removed']):,} removed as bad.\n"
            f"To run it: lm_eval --include_path {options.out / 'lm_eval'} --tasks {manifest['task']} --model ...",
        )
