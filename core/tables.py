"""The one writer of JSON Lines, CSV and Excel tables."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

from core.errors import UserError

FORMATS = ("jsonl", "csv", "xlsx")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
EXCEL_CELL_LENGTH = 32_767
EXCEL_ROWS = 1_048_575


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Mapping[str, Any]]


def write_table(table: Table, file_format: str, out: IO[bytes]) -> int:
    """Returns the number of rows."""
    return {"jsonl": _write_jsonl, "csv": _write_csv, "xlsx": _write_xlsx}[file_format](table, out)


def _write_jsonl(table: Table, out: IO[bytes]) -> int:
    encode, count = json.JSONEncoder(ensure_ascii=False).encode, 0
    for row in table.rows:
        out.write(encode(row).encode() + b"\n")
        count += 1
    return count


def _cells(table: Table) -> Iterator[list[Any]]:
    for row in table.rows:
        values = (row[column] for column in table.columns)
        yield [json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value for value in values]


def _write_csv(table: Table, out: IO[bytes]) -> int:
    # Without the BOM, Excel reads Korean and Japanese in the local code page.
    text, count = io.TextIOWrapper(out, encoding="utf-8-sig", newline=""), 0
    writer = csv.writer(text)
    writer.writerow(table.columns)
    for cells in _cells(table):
        writer.writerow([_never_a_formula(cell) for cell in cells])
        count += 1
    text.detach()
    return count


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def _write_xlsx(table: Table, out: IO[bytes]) -> int:
    import xlsxwriter

    count = 0
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # no formulas or links
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for count, cells in enumerate(_cells(table), start=1):
            if count > EXCEL_ROWS:
                raise UserError(f"Excel holds at most {EXCEL_ROWS:,} rows. Export JSON Lines or CSV.")
            if any(isinstance(cell, str) and len(cell) > EXCEL_CELL_LENGTH for cell in cells):
                raise UserError(
                    f"Row {count} has more than the {EXCEL_CELL_LENGTH:,} characters that an Excel cell holds. "
                    "Export JSON Lines or CSV."
                )
            sheet.write_row(count, 0, cells)
    return count
