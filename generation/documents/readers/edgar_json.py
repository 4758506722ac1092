"""A 10-K as edgar-crawler extracts it: one JSON object with `cik`, `company` and `item_1` to `item_16`."""

import re
from collections.abc import Iterator

from core.errors import UserError
from generation.documents.filing import Filing, Section
from generation.documents.readers.edgar_names import defined_names, written_name
from generation.documents.readers.fiscal import date_in, fiscal_year
from generation.documents.readers.paragraphs import mend
from generation.documents.readers.source import Source

_ITEM = re.compile(r"item_(\d{1,2})([a-c]?)")
_PAGE_FURNITURE = re.compile(
    r"-? ?\d{1,3} ?-?|Table of Contents|<PAGE>.{0,6}|[-=_* ]+|Item \w+.{0,40}\(continued\)\.?", re.IGNORECASE
)
_UNDERLINE = re.compile(r"(?: -)? [-=_]{4,}$")
_OFFICERS = re.compile(
    r"(item \w+\W+)?(information (about|regarding|concerning) )?(our |the )?(directors and )?"
    r"executive officers( of .{1,50}| and .{1,40}| \(.{1,40}\))?[.:]?",
    re.IGNORECASE,
)
# What a 10-K may turn to after the list. Names and job titles look like headings too, so these are named.
_AFTER_OFFICERS = re.compile(
    r"((available|additional|other|company|corporate|investor) information|(our |company )?web ?site"
    r"|(supervision and |government(al)? )?regulation|taxation|competition|employees|personnel|human capital"
    r"|subsidiar|risk factors|forward.looking|environmental|intellectual property|where you can)"
    r"[^.]{0,50}\.?",
    re.IGNORECASE,
)


def read(source: Source) -> Filing | None:
    fields = source.fields
    items = sorted((int(match[1]), match[2], key) for key in fields if (match := _ITEM.fullmatch(key)))
    if not items and "cik" not in fields:
        return None
    sections: list[Section] = []
    for number, letter, key in items:
        lines = _lines(fields[key])
        if key == "item_1":
            sections += _business(lines)
        elif lines:
            sections.append(Section(f"Item {number}{letter.upper()}", "\n".join(lines), business=False))
    if not any(section.business for section in sections):
        raise UserError("the filing has no business section: item_1 is missing or empty")
    text = "\n".join(section.text for section in sections)
    company = written_name(fields.get("company", ""), text)
    cik = fields.get("cik", "").lstrip("0")
    return Filing(
        sections=tuple(sections),
        language="en",
        country="US",
        fiscal_year=fiscal_year(date_in(fields.get("period_of_report", ""))),
        company=company,
        english_name=company,
        other_names=defined_names(company, sections[0].text),
        code=f"cik:{cik}" if re.fullmatch(r"[0-9]{1,10}", cik) else "",
    )


def _lines(text: str) -> list[str]:
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return mend(
        _UNDERLINE.sub("", line) if line.endswith(("-", "=", "_")) else line
        for line in lines
        if line and not _PAGE_FURNITURE.fullmatch(line)
    )


def _business(lines: list[str]) -> Iterator[Section]:
    """Item 1, less its list of officers: their biographies say nothing about the business."""
    start = next((i for i in range(1, len(lines)) if _OFFICERS.fullmatch(lines[i])), len(lines))
    end = next((i for i in range(start, len(lines)) if _AFTER_OFFICERS.fullmatch(lines[i])), len(lines))
    if lines:
        yield Section("Item 1. Business", "\n".join(lines[:start] + lines[end:]), business=True)
    if start < end:
        yield Section("Executive Officers", "\n".join(lines[start:end]), business=False)
