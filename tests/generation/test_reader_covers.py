import io

import pytest

from generation.documents.files import read_file

BODY = "Acme designs irrigation pumps and sells them through dealers in Utah."


def read(text):
    ((_, filing),) = read_file("report.md", io.BytesIO(text.encode()))
    return filing


@pytest.mark.parametrize(
    ("cover", "expected"),
    [
        (
            "UNITED STATES\nWashington, D.C. 20549\nFORM 10-K\nFor the fiscal year ended June 30, 2023\n"
            "Commission file number 1-234\n\nACME PUMPS CORP\n(Exact name of registrant as specified in its charter)",
            ("ACME PUMPS CORP", "", 2023),
        ),
        (
            "사 업 보 고 서\n(제 9 기)\n사업연도 2022년 04월 01일 부터\n"
            "2023년 03월 31일 까지\n회 사 명 : 주식회사 누리펌프",
            ("주식회사 누리펌프", "", 2023),
        ),
        (
            "【会社名】 青葉ポンプ株式会社\n【事業年度】 第9期(自 2023年4月1日 至 2024年3月31日)",
            ("青葉ポンプ株式会社", "", 2024),
        ),
        ("# Report\n\n| Company | Acme plc |\n|---|---|\n| Country | Japan |", ("Acme plc", "JP", None)),
        ("# Report\n\n| Year | Sales | Staff |\n|---|---|---|\n| 2020 | 5 | 9 |", ("", "", None)),
        ("# Report\n\n| Country | Sales |\n|---|---|\n| Japan | 5 |", ("", "", None)),
        ("Company: Acme Inc.\nFiscal year: FY23", ("Acme Inc.", "", 2023)),
        ("Borealis Inc. is one of our customers.", ("", "", None)),
    ],
)
def test_the_details_are_taken_from_the_cover(cover, expected):
    filing = read(f"{cover}\n\n{BODY}\n")
    assert (filing.company, filing.country, filing.fiscal_year) == expected


def test_subheadings_of_the_same_level_stay_in_an_empty_item_1():
    filing = read(f"## Item 1. Business\n## Overview\n{BODY}\n## Plants\nIn Ohio.\n## Item 1A. Risk Factors\nFloods.")
    assert [section.text for section in filing.sections if section.business] == [
        f"Item 1. Business\nOverview\n{BODY}\nPlants\nIn Ohio."
    ]
