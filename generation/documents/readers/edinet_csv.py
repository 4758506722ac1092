"""A Japanese annual report in EDINET's XBRL-to-CSV form, as downloaded or as Excel saves it again."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Iterator

from core.errors import UserError
from generation.documents.filing import Filing, Section
from generation.documents.readers.fiscal import date_in, fiscal_year
from generation.documents.readers.source import Source, clean

BUSINESS = re.compile(r"事業の内容|経営方針|研究開発活動")
BUSINESS_ELEMENTS = ("descriptionofbusinesstext", "businesspolicy", "researchanddevelopmentactivities")

_HEADER = re.compile(r"^[^\n]{0,300}?要素ID[^\n]{0,300}", re.IGNORECASE | re.MULTILINE)
# The export drops line breaks. What is left of a paragraph's start is its indent, or a heading's number.
_BREAK = re.compile(
    r"(?<=】)(?![ぁ-ん、。])|(?<=。)(?:\s+|(?=[(（][0-9０-９]{1,2}[)）]|[①-⑳＜【・]))"
    r"|(?<=\S\S)\u3000(?=[^\s。]{15})|(?<=\S\S)\s{3,}|\n"
)


def read(source: Source) -> Filing | None:
    if source.suffix not in (".csv", ".tsv", ".txt", ""):
        return None
    header = _HEADER.search(source.text[:5000].replace("\r", "\n"))
    delimiter = max("\t,;|", key=header[0].count) if header else ""
    if not header or delimiter not in header[0]:
        return None
    facts: dict[str, str] = {}
    sections: dict[Section, None] = {}
    for element, label, value in _rows(source.text[header.start() :], delimiter):
        if not element.endswith("textblock"):
            facts.setdefault(element, " ".join(value.split()))
        elif text := "\n".join(filter(None, (" ".join(part.split()) for part in _BREAK.split(value)))):
            title = " ".join(label.partition("[")[0].split())
            business = element.startswith(BUSINESS_ELEMENTS) or bool(BUSINESS.match(title))
            sections[Section(title or element, text, business)] = None
    if not any(section.business for section in sections):
        raise UserError("the filing has no business section (事業の内容); is it an annual report?")
    code = facts.get("edinetcodedei", "").upper()
    english = facts.get("filernameinenglishdei") or facts.get("companynameinenglishcoverpage", "")
    return Filing(
        sections=tuple(sections),
        language="ja",
        country="JP",
        fiscal_year=fiscal_year(date_in(facts.get("currentfiscalyearenddatedei", ""))),
        company=facts.get("filernameinjapanesedei") or facts.get("companynamecoverpage", ""),
        english_name=unicodedata.normalize("NFKC", english),
        code=f"edinet:{code}" if re.fullmatch(r"[A-Z][0-9]{5}", code) else "",
    )


def _rows(text: str, delimiter: str) -> Iterator[tuple[str, str, str]]:
    """The element without its prefix, the label and the value of each row that has a value."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        header = [cell.strip().upper() for cell in next(rows)]
        if missing := [column for column in ("要素ID", "項目名", "値") if column not in header]:
            raise UserError(f"the EDINET table has no column {missing[0]}")
        columns = [header.index(column) for column in ("要素ID", "項目名", "値")]
        for row in rows:
            element, label, value = (row[i].strip() if i < len(row) else "" for i in columns)
            if value not in ("", "－", "-"):
                yield clean(element).rpartition(":")[2].lower(), clean(label), clean(_unescape(value))
    except csv.Error:
        raise UserError(f"the table is broken or cut off {rows.line_num} lines from its header") from None


def _unescape(value: str) -> str:
    """Whole entities only: `html.unescape` would also find one in "R&D&notes"."""
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), value)
