import io
import textwrap

import pytest

from generation.documents.files import read_file

PROSE = "We make pumps for farms. Our plant is in Ohio."
KOREAN = "당사는 농업용 펌프와 산업용 밸브를 만들어 국내외 고객에게 판매하고 있습니다."
JAPANESE = "当社は農業用のポンプと産業用のバルブを製造し、国内外のお客様に販売しております。"


def read(text, name="a.md", encoding="utf-8"):
    [(_, result)] = read_file(name, io.BytesIO(text.encode(encoding)))
    return result


def business(text):
    return "\n".join(section.text for section in read(text).sections if section.business)


@pytest.mark.parametrize(
    "header",
    [
        "---\ncompany: Nuri\ncountry: KR\nlanguage: ko\nfiscal_year: 2023\ntags: [a]\n---\n",
        "Company: Nuri\nCOUNTRY: South Korea\nlanguage: Korean\nFiscal Year: FY2023\n",
        "\n**Company:** Nuri\n\n- **Country**: KOR\n- Language: ko-KR\n- Fiscal year: 2023-12-31\n\n",
        "회사명: Nuri\n국가: 대한민국\n언어: 한국어\n사업연도: 2023년\n",
        "会社名：Nuri\n国：韓国\n言語：韓国語\n事業年度：２０２３年\n",
    ],
)
def test_stated_fields_are_taken_and_left_out_of_the_text(header):
    filing = read(header + PROSE)
    assert (filing.company, filing.country, filing.language, filing.fiscal_year) == ("Nuri", "KR", "ko", 2023)
    assert [section.text for section in filing.sections] == [PROSE]


@pytest.mark.parametrize(
    ("opening", "company", "year"),
    [
        ("# Acme Pumps Inc. annual report 2023", "Acme Pumps Inc.", 2023),
        ("# Acme Pumps: 2022 Annual Report", "Acme Pumps", 2022),
        ("# Acme Pumps Annual Report 2022", "Acme Pumps", 2022),
        (
            "Annual Report of Acme Pumps Co., Ltd.\nFor the year ended January 2, 2021",
            "Acme Pumps Co., Ltd.",
            2020,
        ),
        ("Acme Pumps, Inc. makes pumps, as it did in fiscal year 1999.", "Acme Pumps, Inc.", None),
        ("# 주식회사 누리펌프 2023년 사업보고서", "주식회사 누리펌프", 2023),
        ("주식회사 누리펌프는 펌프를 만듭니다.", "주식회사 누리펌프", None),
        ("누리펌프 주식회사는 펌프를 만듭니다.", "누리펌프 주식회사", None),
        ("# 青葉ポンプ株式会社 有価証券報告書 2021年3月期", "青葉ポンプ株式会社", 2021),
        ("株式会社青葉はポンプを作っています。", "株式会社青葉", None),
        ("# Annual Report", "", None),
        ("# Our Company", "", None),
        ("# About the Company", "", None),
        ("# Company Overview", "", None),
        ("The Company buys steel from Bolt Metals Inc. every year.", "", None),
        ("In 2020 Bolt Metals Inc. became our supplier.", "", None),
        ("당사는 주식회사 가온에 펌프를 팝니다.", "", None),
        ("当社は青葉株式会社に販売しています。", "", None),
    ],
)
def test_only_what_the_opening_plainly_states_is_taken(opening, company, year):
    filing = read(f"{opening}\n\n{PROSE}")
    assert (filing.company, filing.fiscal_year, filing.country) == (company, year, "")


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("Country: Atlantis", '"Atlantis" is not known'),
        ("Language: Elvish", '"Elvish" is not known'),
        ("Fiscal year: last", '"last" is not understood'),
        ("---\ncompany: [Acme\n---", "not valid YAML"),
    ],
)
def test_a_field_that_makes_no_sense_is_named(header, cause):
    assert cause in read(f"{header}\n{PROSE}").cause


def test_the_business_heading_takes_its_subheadings_and_no_more():
    text = f"# Report\n\nDear owners.\n\n## Business\n\n### Products\n\n{PROSE}\n\n## Outlook\n\nRain is likely."
    assert business(text) == f"Business\nProducts\n{PROSE}"


@pytest.mark.parametrize(
    ("heading", "prose", "following"),
    [
        ("Item 1. Business", PROSE, "Item 1A. Risk Factors"),
        ("II. 사업의 내용", KOREAN, "III. 재무에 관한 사항"),
        ("３【事業の内容】", JAPANESE, "４【関係会社の状況】"),
    ],
)
def test_the_business_section_is_found_rather_than_its_contents_entry(heading, prose, following):
    assert business(f"{heading}\n{following}\n\n{heading}\n{prose}\n{following}\nOther.") == f"{heading}\n{prose}"


def test_a_wrapped_cross_reference_does_not_end_the_section():
    sentence = "The figures for each of our plants are given in\nItem 7. Results."
    assert business(f"Item 1. Business\n\n{sentence}\n\n{PROSE}").endswith(f"in Item 7. Results.\n{PROSE}")


def test_markdown_marks_are_removed():
    text = "We make **big** [pumps](http://x.test) &amp; `valves`.\n\n- One\n- Two\n\n|A|B|\n|-|-|\n|1|2|"
    assert business(text + "\n\n<!-- note -->") == "We make big pumps & valves.\nOne\nTwo\nA; B\n1; 2"


@pytest.mark.parametrize(
    ("paragraph", "width"), [(" ".join([PROSE] * 6), 60), (" ".join([KOREAN] * 4), 35), (JAPANESE * 4, 30)]
)
def test_hard_wrapped_lines_are_joined(paragraph, width):
    wrapped = textwrap.fill(paragraph, width)
    assert business(f"{wrapped}\n\n{wrapped}") == f"{paragraph}\n{paragraph}"


def test_a_paragraph_on_each_line_stays_so():
    text = f"Products\n{PROSE}\nMarkets\n{PROSE}\n{PROSE}"
    assert business(text) == text


@pytest.mark.parametrize(
    ("text", "language", "encoding"),
    [
        ("Café Pumps, Inc. says it’s the “best” maker of pumps.\n\n" + PROSE, "en", "cp1252"),
        (PROSE, "en", "utf-8-sig"),
        (PROSE, "en", "utf-16"),
        (f"회사명: 누리펌프\n\n{KOREAN}", "ko", "cp949"),
        (f"会社名: 青葉ポンプ\n\n{JAPANESE}", "ja", "cp932"),
    ],
)
def test_encoding_and_line_ends_change_nothing(text, language, encoding):
    assert read(text).language == language
    assert read(text.replace("\n", "\r\n"), "a.txt", encoding) == read(text)


def test_a_header_without_text_is_refused():
    assert "no text" in read("# Report\nCompany: Acme\n").cause
