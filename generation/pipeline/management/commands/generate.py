from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from core.commands import ProductCommand, Result, add_project, validated
from core.jobs.progress import funnel
from core.jobs.terminal import funnel_text, wait_for
from core.llm.budget import usage
from core.projects.services import find_project
from generation.pipeline.forms import RunForm
from generation.pipeline.quality import checker_note
from generation.pipeline.recipes import RECIPES
from generation.pipeline.services import item_counts


class Command(ProductCommand):
    help = "Write five-option items from a project's filings. Run it again to continue a paused run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project(parser)
        summaries = " ".join(f"{name}: {recipe.summary}" for name, recipe in RECIPES.items())
        parser.add_argument("--recipe", required=True, choices=RECIPES, help=summaries)
        parser.add_argument("--model", metavar="M", help="local:NAME, or a model's name at OPENAI_BASE_URL")
        parser.add_argument("--language", metavar="L", type=str.lower, help="of the questions: en, ko, ja or zh")
        parser.add_argument("--per-document", metavar="N", help="default: 10 for quote, 1 for paper")
        parser.add_argument("--items", metavar="N", help="at most this many, spread over countries and companies")
        parser.add_argument("--concurrency", metavar="N", help="calls in flight in each worker process")
        parser.add_argument("--budget", metavar="USD", help="pause before spending more; needs both prices")
        parser.add_argument("--input-price", metavar="USD", help="for a million tokens")
        parser.add_argument("--output-price", metavar="USD", help="for a million tokens")
        parser.add_argument("--skip-failures", action="store_true", help="continue without the calls that paused it")
        parser.add_argument("--dry-run", action="store_true", help="say what would be done, and do nothing")

    def run(self, options: Namespace) -> Result:
        form = validated(RunForm(vars(options)))
        plan = form.plan(find_project(options.project))
        for sentence in plan.left_out:
            self.say(sentence)
        if options.dry_run:
            planned = {"documents": len(plan.document_ids), "items": plan.most_items, "calls": plan.calls}
            return Result(planned | {"left_out": plan.left_out}, plan.summary)
        run = form.start(plan, skip_failures=options.skip_failures)
        wait_for(run.job)
        run.refresh_from_db()
        counts, used = item_counts(run), usage(run.job)
        data = {
            "run": run.number,
            **counts,
            **used,
            "checker_trusted": run.checker_trusted if run.known_items_right is not None else None,
            "left_out": run.left_out,
            "funnel": [asdict(step) for step in funnel(run.job)],
        }
        totals = "Run {run}: {passed:,} items passed, {rejected:,} rejected; {calls:,} new calls.".format_map(data)
        return Result(data, "\n".join(filter(None, (funnel_text(run.job), checker_note(run), totals))))
