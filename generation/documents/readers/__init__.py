"""One module for each format.

A reader is `read(source) -> Filing | None`: None when the file is not in its format, and a `UserError` when
it is but cannot be used. To add a format, write that function and list it here.
"""

from collections.abc import Callable
from dataclasses import replace

from core.errors import UserError
from generation.documents.filing import Filing
from generation.documents.language import language_of
from generation.documents.readers import dart_json, edgar_json, edinet_csv, plain
from generation.documents.readers.source import Source

READERS: tuple[Callable[[Source], Filing | None], ...] = (
    edgar_json.read,
    dart_json.read,
    edinet_csv.read,
    plain.read,
)
FORMATS = "10-K JSON from edgar-crawler, JSON from dart-parser, EDINET CSV, plain text and Markdown"


def read(name: str, data: bytes) -> Filing:
    if not data:
        raise UserError("the file is empty")
    source = Source(name, data)
    for reader in READERS:
        if filing := reader(source):
            business = "\n".join(section.text for section in filing.sections if section.business)
            return replace(filing, language=filing.language or language_of(business))
    raise UserError(f"not a known format; the formats are {FORMATS}")
