"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from core.errors import UserError
from generation.documents.filing import Filing, Section
from generation.documents.readers import plain_metadata
from generation.documents.readers.paragraphs import unwrap
from generation.documents.readers.source import Source, clean

SUFFIXES = (".txt", ".text", ".md", ".markdown", "")

_NUMBER = r"(?:(?:part i\W+)?item ?1\W*|(?:第?\d+|[IVXⅠ-Ⅻ]+)[.．)]? ?)?"
_BUSINESS = re.compile(
    rf"(?:part i\W+)?item ?1\W*|{_NUMBER}【?(?:"
    r"(?:our |the |description of (?:the )?)?business(?: overview| description)?"
    r"|사업의 ?내용|事業の内容|経営方針(?:、[^。]{0,25})?|研究開発活動)】?[.:]?",
    re.IGNORECASE,
)
# Where the business section ends in a file that has no heading marks.
_OTHER_PART = re.compile(
    r"(?i:item ?\d+[a-c]?(?:\W*|[.:] ?.{0,110}|\W+[^.]{0,60})|risk factors|properties|legal proceedings"
    r"|executive officers[^.]{0,30})|[IVXⅠ-Ⅻ]+\. ?[가-힣][^.]{0,40}"
    r"|第?\d+ ?【.{1,40}】|재무에 관한 사항|事業等のリスク"
)
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|sec-document|document)|%PDF|\{\\rtf", re.IGNORECASE)


class Line(NamedTuple):
    text: str
    level: int = 0  # of a Markdown heading


def read(source: Source) -> Filing | None:
    if source.suffix not in SUFFIXES or source.fields or _MARKUP.match(source.text):
        return None
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", source.text[:2000])) > len(source.text[:2000]) / 20:
        raise UserError("the file is not text")
    stated, body = plain_metadata.split(clean(source.text))
    lines = list(_lines(body))
    if not any(re.search(r"[^\W\d_]", line.text) for line in lines if not line.level):
        raise UserError("the file holds no text to draw questions from")
    sections = list(_sections(lines))
    if not any(section.business for section in sections):
        sections = [Section("", "\n".join(line.text for line in lines), business=True)]
    opening = [line.text for line in lines[:4]]
    return replace(plain_metadata.describe(stated, opening), sections=tuple(sections))


def _lines(text: str) -> Iterator[Line]:
    from markdown_it import MarkdownIt

    # In a report, an indent starts a paragraph rather than a block of code.
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block"]).parse(text)
    row: list[str] = []
    for opening, token in pairwise([*tokens[:1], *tokens]):
        words = clean(
            "".join(
                "\n" if part.type.endswith("break") else part.content
                for part in token.children or ()
                if part.type not in ("html_inline", "image")
            )
        )
        if token.type == "fence":
            yield from map(Line, unwrap(token.content.split("\n")))
        elif token.type == "tr_close":
            yield from map(Line, unwrap(["; ".join(filter(None, row))]))
            row = []
        elif opening.type in ("th_open", "td_open"):
            row.append(words)
        elif token.type == "inline":
            level = int(opening.tag[1]) if opening.type == "heading_open" else 0
            for paragraph in _paragraphs(words.split("\n")):
                # A rule under a paragraph makes it a heading in Markdown, though not to its writer.
                yield Line(paragraph, 0 if paragraph.endswith((".", "。")) and len(paragraph) > 60 else level)


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """A part's heading stays a line of its own, even with no blank line around it."""
    start = 0
    for index, line in enumerate(lines):
        heading = " ".join(line.split())
        # A wrapped sentence may start a line with "Item 7." or "Business" too.
        mid_sentence = index > start and re.search(r" (?:[a-z]+|See|Part I+,)$", lines[index - 1].rstrip())
        if not (mid_sentence or heading.islower()) and _is_part_heading(heading):
            yield from unwrap(lines[start:index])
            yield heading
            start = index + 1
    yield from unwrap(lines[start:])


def _is_part_heading(line: str) -> bool:
    return bool(_BUSINESS.fullmatch(line) or _OTHER_PART.fullmatch(line))


def _sections(lines: list[Line]) -> Iterator[Section]:
    parts: list[tuple[bool, list[Line]]] = [(False, [])]
    for line in lines:
        inside, part = parts[-1]
        # Below an empty "Item 1" heading, those of the same level are its own subheadings.
        has_body = inside and len(part) > 1 and part[1].level != part[0].level
        outranks = has_body and 0 < line.level <= part[0].level
        if _BUSINESS.fullmatch(line.text) and (outranks or not inside):
            parts.append((True, []))
        elif not _BUSINESS.fullmatch(line.text) and (outranks or _OTHER_PART.fullmatch(line.text)):
            parts.append((False, []))
        parts[-1][1].append(line)
    for inside, part in parts:
        if part:
            title = part[0].text if len(part[0].text) <= 120 else ""
            # An entry in the table of contents has no prose under it.
            prose = any(len(line.text.encode()) > 60 or line.text.endswith((".", "。")) for line in part[1:])
            yield Section(title, "\n".join(line.text for line in part), business=inside and prose)
