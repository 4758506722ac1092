"""Dates as filings and spreadsheets write them, and the fiscal year that a period belongs to."""

import re
import unicodedata
from datetime import date, timedelta

_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)(?:(\d\d)(\d\d)|\s*[-/.년年]\s*(\d\d?)\s*[-/.월月]\s*(\d\d?))(?!\d)")


def date_in(text: str) -> date | None:
    text = unicodedata.normalize("NFKC", text).strip()
    try:
        if match := _YEAR_FIRST.match(text):
            return date(*(int(part) for part in match.groups() if part))
        if re.fullmatch(r"[3-5]\d{4}", text):  # Excel's count of days, from a cell that lost its format
            return date(1899, 12, 30) + timedelta(days=int(text))
        if len(text) < 40 and re.search(r"(?<!\d)(19|20)\d\d(?!\d)", text) and len(text) > 7:
            from dateutil.parser import parse

            return parse(text, ignoretz=True).date()
    except (ValueError, OverflowError):
        pass
    return None


def fiscal_year(period_end: date | None) -> int | None:
    """The year in which the period ends. A 52/53-week year may run a few days into the next January."""
    if period_end is None:
        return None
    return period_end.year - (period_end.month == 1 and period_end.day <= 7)
