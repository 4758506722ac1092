"""A Korean annual report as dart-parser extracts it: JSON with `corp_code` and `item_I`, `item_II` ..."""

import re

from core.errors import UserError
from generation.documents.filing import Filing, Section
from generation.documents.names import LEGAL_FORM, name_key
from generation.documents.readers.fiscal import date_in, fiscal_year
from generation.documents.readers.paragraphs import mend
from generation.documents.readers.source import Source

NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
ITEMS = [f"item_{numeral}" for numeral in NUMERALS]

_NAMING = re.compile(r"(?:상업적 ?명칭|[당회]사의 ?명칭).{0,300}", re.DOTALL)
_NEXT_HEADING = re.compile(r"\n(?:[가나다라마바사]\.|\(?\d+[.)]) ")
_LEGAL_NAME = re.compile(
    r"(?:명칭은|상호는|국문\w*\s*:?|한글\w*)\s*[\"'“‘]?"
    r"((?:주식회사|㈜|\(주\)) ?[\w&]+?(?=(?:이며|이고|입니다|이?라고?|으?로)?(?![\w&]))"
    r"|[\w& ]{1,30}?(?:주식회사|㈜|\(주\)))"
)
_ENGLISH_NAME = re.compile(r"영문[^A-Za-z0-9]{0,20}([A-Za-z0-9][A-Za-z0-9 &.,'\n-]+)")
_BASE_DATE = re.compile(r"(?:보고서|작성) ?기준일[^\d\n]{0,6}(20\d\d ?[년.] ?\d\d? ?[월.] ?\d\d?)")


def read(source: Source) -> Filing | None:
    fields = source.fields
    if "corp_code" not in fields and not any(key in fields for key in ITEMS):
        return None
    items = {key: lines for key in ITEMS if (lines := mend(fields.get(key, "").split("\n")))}
    business = next((key for key in items if re.search(r"^\W*\w*\W*사업의 ?내용$", items[key][0])), "item_ii")
    if business not in items:
        raise UserError("the filing has no business section: item_II (사업의 내용) is missing or empty")
    company = " ".join(fields.get("company", "").split())
    # Only the passage on the company's name: further down, shareholders get English names too.
    passage = _NAMING.search(fields.get("item_i", ""))
    naming = _NEXT_HEADING.split(passage[0])[0] if passage else ""
    legal = _LEGAL_NAME.search(naming)
    code = fields.get("corp_code", "")
    return Filing(
        sections=tuple(
            Section(_title(key, lines[0]), "\n".join(lines), key == business) for key, lines in items.items()
        ),
        language="ko",
        country="KR",
        fiscal_year=_fiscal_year(fields),
        company=company,
        english_name=_english_name(naming),
        other_names=(legal[1].strip(),) if legal and legal[1].strip() != company else (),
        code=f"dart:{code:0>8}" if re.fullmatch(r"[0-9]{1,8}", code) else "",
    )


def _title(key: str, first_line: str) -> str:
    return first_line if len(first_line) <= 40 else key.removeprefix("item_").upper()


def _english_name(naming: str) -> str:
    match = _ENGLISH_NAME.search(naming)
    if not match:
        return ""
    # A break that leaves a letter or two over fell inside a word: "BIOLOGIC\nS CO.,LTD."
    name = re.sub(rf"(?<=[A-Za-z])\n(?!(?i:{LEGAL_FORM})\b)(?=[A-Za-z]{{1,2}}\b)", "", match[1])
    name = " ".join(name.split()).strip(" ,'-")
    return name if name_key(name) else ""


def _fiscal_year(fields: dict[str, str]) -> int | None:
    filed = date_in(fields.get("filing_date", ""))
    for key in ITEMS:
        for written in _BASE_DATE.findall(fields.get(key, "")):
            base = date_in(written)
            # A year ends with a month, and before its report is filed.
            if base and base.day >= 28 and (not filed or base < filed):
                return fiscal_year(base)
    # Reports are due in 90 days, so those for a year that ended in March come in June.
    return filed.year - (filed.month < 6) if filed else None
