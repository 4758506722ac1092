"""What every command shares: `--json`, a prepared database, and failure as one plain message."""

import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from django.core.exceptions import NON_FIELD_ERRORS
from django.core.management.base import BaseCommand, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import OperationalError
from django.forms import Form

from core.database import prepare_database
from core.errors import UserError

AnyForm = TypeVar("AnyForm", bound=Form)


@dataclass(frozen=True)
class Result:
    data: object  # for --json
    text: str = ""  # for people


class PlainParser(CommandParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


class ProductCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.__class__ = PlainParser  # Django has no hook for the parser's class
        return parser

    def run(self, options: Namespace) -> Result | None:
        raise NotImplementedError

    def show(self, options: Namespace, result: Result) -> None:
        text = json.dumps(result.data, cls=DjangoJSONEncoder) if options.json else result.text
        if text:
            self.stdout.write(text)
        self.stdout.flush()

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = Namespace(**options)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            prepare_database()
            if result := self.run(chosen):
                self.show(chosen, result)
        except UserError as error:
            self.fail(str(error))
        except OperationalError as error:
            self.fail(f"The database cannot be used: {str(error).splitlines()[0]}")
        except BrokenPipeError:  # the reader, such as `head`, has all it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            self.fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except KeyboardInterrupt:
            self.fail("Stopped.", status=130)

    def say(self, message: str) -> None:
        """On standard error, which leaves standard output to the result."""
        self.stderr.write(message, style_func=str)

    def fail(self, message: str, status: int = 1) -> NoReturn:
        self.say(message)
        raise SystemExit(status)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON value")


def add_project(parser: ArgumentParser) -> None:
    parser.add_argument("-p", "--project", required=True, metavar="NAME", help="the project")
    add_json(parser)


def add_actions(parser: ArgumentParser, **summaries: str) -> list[ArgumentParser]:
    """Sub-commands, such as `study create`, each of which works on a project."""
    actions = parser.add_subparsers(dest="action", required=True, parser_class=PlainParser)
    parsers: list[ArgumentParser] = []
    for name, summary in summaries.items():
        parsers.append(actions.add_parser(name, help=summary, description=summary))
        add_project(parsers[-1])
    return parsers


def validated(form: AnyForm) -> AnyForm:
    """Checks a command's options with the form that the page uses."""
    for name, errors in form.errors.items():
        option = "" if name == NON_FIELD_ERRORS else f"--{name.replace('_', '-')}: "
        raise UserError(f"{option}{errors[0]}")
    return form
