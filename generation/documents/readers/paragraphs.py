"""Lines into paragraphs: in a section's text, one line is one paragraph or heading."""

import re
from collections.abc import Iterable
from itertools import pairwise

_SENTENCE_END = re.compile(r"[.!?:;。！？：][\"'”’)）」\]]*$")
_MARKER = re.compile(
    r"[-•·●○■□▶▷◆◇※☞*①-⑳\[【<ㆍ・]|o |주\d*\)"
    r"|[(（]?(\d{1,2}|[a-z]|[ivxIVX]{1,4}|[가나다라마바사아자차카타파하])[.)）](?!\d)"
)
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")  # Japanese and Chinese have no spaces
_ENGLISH_CLAUSE = re.compile(r"(?<!;) (the|of|and|a|to|in)$")
_KOREAN_CLAUSE = re.compile(r"([을를은는며고여]|으로|에서|에|및|등의|[,ㆍ])$")


def mend(lines: Iterable[str]) -> list[str]:
    """For text that has a paragraph on each line, except where a page or line break cut a sentence."""
    groups: list[list[str]] = []
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        if groups and _is_cut(groups[-1][-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_join(group) for group in groups]


def unwrap(lines: list[str]) -> list[str]:
    """For a block of lines that may have been wrapped at a fixed width, or may be a paragraph each."""
    lines = [" ".join(line.split()) for line in lines if line.strip()]
    if not lines:
        return []
    full = max(30, 0.7 * max(map(_width, lines)))
    wrapped = any(_width(line) >= full and not _ends_sentence(line) for line in lines[:-1])
    groups = [[lines[0]]]
    for before, line in pairwise(lines):
        filled = _width(before) >= full and not (_ends_sentence(before) and _MARKER.match(line))
        if (wrapped and filled) or _is_cut(before, line) or (line[0].islower() and not _MARKER.match(line)):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_join(group) for group in groups]


def _is_cut(before: str, line: str) -> bool:
    if len(before) < 20 or _ends_sentence(before) or _MARKER.match(line):
        return False
    if before.endswith((",", "、")) or _KOREAN_CLAUSE.search(before[-3:]):
        return True
    if len(before) >= 50 and _ENGLISH_CLAUSE.search(before[-6:]):
        return True
    return len(before) >= 50 and line.split(" ", 1)[0].islower()


def _ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line[-5:]) is not None


def _width(line: str) -> int:
    return len(line) if line.isascii() else sum(2 if letter >= "\u3000" else 1 for letter in line)


def _join(lines: list[str]) -> str:
    parts = [lines[0]]
    for before, line in pairwise(lines):
        unspaced = _UNSPACED.search(before[-20:]) and _UNSPACED.search(line[:20])
        tight = unspaced or re.fullmatch(r"[a-z]-", before[-2:])
        parts.append(line if tight else f" {line}")
    return "".join(parts)
