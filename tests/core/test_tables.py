import csv
import io

import openpyxl
import pytest

from core.errors import UserError
from core.tables import Table, write_table

TEXTS = ["=1+1", "+cmd", "-2", "@SUM(A1)", "{=1+1}", "005930", "https://example.com", '삼성, "전자"\n任天堂']


def written(file_format, texts=TEXTS):
    out = io.BytesIO()
    assert write_table(Table(["text", "n"], [{"text": text, "n": -1} for text in texts]), file_format, out) == len(
        texts
    )
    return io.BytesIO(out.getvalue())


def test_text_stays_text_in_excel():
    rows = list(openpyxl.load_workbook(written("xlsx")).active.iter_rows(min_row=2))
    assert [(text.value, text.data_type, number.value) for text, number in rows] == [(text, "s", -1) for text in TEXTS]


def test_csv_holds_no_formula_and_opens_in_excel_as_utf8():
    raw = written("csv").getvalue()
    rows = list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"), newline="")))
    assert raw.startswith(b"\xef\xbb\xbf")
    assert [row["text"] for row in rows] == [f"'{text}" for text in TEXTS[:4]] + TEXTS[4:]
    assert rows[0]["n"] == "-1"


def test_a_text_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(UserError, match="Row 1 has more than"):
        written("xlsx", ["x" * 40_000])
