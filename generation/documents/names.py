"""The forms of a company's name, and where a text mentions one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from ahocorasick_rs import AhoCorasick

LEGAL_FORM = (
    r"incorporated|corporation|company|limited|inc|corp|co|ltd|l\.?l\.?c|l\.?l\.?p|l\.?p|p\.?l\.?c"
    r"|k\.?k|n\.?v|b\.?v|s\.?a|s\.p\.a|gmbh|ag|se|pte|pty"
)
KOREAN_FORMS = ("주식회사", "㈜", "(주)")
JAPANESE_FORMS = ("株式会社", "㈱", "(株)")

_ASIAN_FORM = r"주식회사|유한회사|㈜|[(（][주유株有][)）]|株式会社|有限会社|合同会社|㈱|(?:股份)?有限公司"
_ASIAN_AFFIX = re.compile(rf"^(?:{_ASIAN_FORM}) ?| ?(?:{_ASIAN_FORM})$")
_LATIN_SUFFIX = re.compile(rf"(?<!^the)(?:(?: &| and)?[ ,]+(?:{LEGAL_FORM})\b\.?){{1,3}}[ ,/\\]*$", re.IGNORECASE)
_TRADE = re.compile(r"(?<=\w\w) ?(製作所|工業|ホールディングス|グループ|홀딩스|그룹)$")
_PARTICLES = re.compile(
    r"(?:은|는|이|가|을|를|의|에게?|서|와|과|도|만|으?로|써|부터|까지|보다|처럼|마저|조차|뿐|나|랑|라[고는]?|란|며|고"
    r"|다|인|인가요?|입니다|입니까|[였었](?:다|습니다|으며|고)|예요|요|측|사|그룹|같은|만큼){0,3}(?![가-힣])"
)
# Ordinary words that the dictionary is too old, or too English, to hold.
_ALSO_ORDINARY = re.compile(
    r"internet|online|cyber|biotech|healthcare|telecom|tech|info|nano|multimedia|broadband|bancorp|bancshares"
    r"|robotics|pharma|aerospace|fintech|solutions?|(?:bio|micro|tele)(?:sciences?|systems?|logics|devices)"
    r"|korea|seoul|tokyo|osaka|kyoto|nippon|nihon|asia|america|europe|las|los"
    r"|[東西南北新大全]?日本|東京|大阪|京都|関西|中部|九州|中国|東洋|東北|東海|北海道|中央|第一|太平洋|アジア|ジャパン"
    r"|化学|電気|機械|精密|国際|한국|대한|서울|대상|미래|우리|한일|동양"
)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    companies: frozenset[int]  # more than one where they share the name, as a group's members do


def short_name(name: str) -> str:
    """Without the legal form, or a leading "The"."""
    name = " ".join(name.split())
    short = _LATIN_SUFFIX.sub("", _ASIAN_AFFIX.sub("", name))
    return re.sub(r"(?i)^the (?!limited$|company$)", "", short).strip(" ,") or name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, accents, width, punctuation or legal form."""
    short = fold(short_name(unicodedata.normalize("NFKC", name)))
    short = re.sub(r"\b(?:and|corp|corporation)\b(?=.)", "", short)
    return re.sub(r"[\W_]", "", short)


def aliases_of(names: Iterable[str]) -> list[str]:
    """Every form by which a text may call a company that has these names, longest first."""
    aliases = {form for name in names if name.strip() for form in _forms(" ".join(name.split()))}
    return sorted((alias for alias in aliases if len(alias) > 1), key=lambda alias: (-len(alias), alias))


def fold(text: str) -> str:
    """Lower case, without accents, width or hyphens, and of the same length, so that offsets carry over."""
    return text.translate(_FOLDED)


class NameIndex:
    """Finds the aliases of any number of companies in one pass over a text."""

    def __init__(self, aliases: Mapping[int, Iterable[str]]) -> None:
        owners: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for company, names in aliases.items():
            for name in filter(None, map(str.strip, names)):
                owners[fold(name)][name].add(company)
        self._spellings = list(owners.values())
        self._automaton = AhoCorasick(list(owners))

    def mentions(self, text: str) -> list[Mention]:
        """In order, the longest at each place, none overlapping."""
        folded = fold(text)
        hits = self._automaton.find_matches_as_indexes(folded, overlapping=True)
        found: list[Mention] = []
        for pattern, start, end in sorted(hits, key=lambda hit: (hit[1], -hit[2])):
            if (found and start < found[-1].end) or not _stands_alone(folded, start, end):
                continue
            spellings = self._spellings[pattern].items()
            companies = [ids for alias, ids in spellings if _case_fits(text[start:end], alias)]
            if companies:
                found.append(Mention(start, end, frozenset().union(*companies)))
        return found

    def companies_in(self, text: str) -> set[int]:
        return {company for mention in self.mentions(text) for company in mention.companies}


def _forms(name: str) -> Iterator[str]:
    short = short_name(name)
    yield from (name, short)
    if re.search(r"[가-힣]", name):
        yield from _with_asian_forms(short, KOREAN_FORMS)
    elif re.search(r"[ぁ-ヺ一-鿿]", name):
        yield from _with_asian_forms(short, JAPANESE_FORMS)
    else:
        yield from _with_latin_forms(short, name)
    if (core := _core(short)) and not _is_ordinary(core):
        yield core


def _with_asian_forms(short: str, forms: tuple[str, ...]) -> Iterator[str]:
    for form in forms:
        yield from (form + short, short + form)
    yield from (f"{forms[0]} {short}", f"{short} {forms[0]}")


def _with_latin_forms(short: str, name: str) -> Iterator[str]:
    suffix = re.findall(r"[a-z]+", name.partition(short)[2].lower())
    endings: list[str] = []
    if suffix[-1:] in (["ltd"], ["limited"]):
        endings = ["Ltd.", "Limited", "Co., Ltd.", "Co. Ltd.", "Co.,Ltd."]
    for pair in (["Inc.", "Incorporated"], ["Corp.", "Corporation"], ["Co.", "Company"]):
        if suffix and suffix[0] in (pair[0][:-1].lower(), pair[1].lower()):
            endings += pair
    for ending in endings:
        yield from (f"{short} {ending}", f"{short} {ending.rstrip('.')}")
        if ending in ("Inc.", "Ltd."):
            yield from (f"{short}, {ending}", f"{short}, {ending[:-1]}")


def _core(short: str) -> str:
    """The one word that may stand for the whole name: Tyson of Tyson Foods, Disney of Walt Disney."""
    if _TRADE.search(short):
        return _TRADE.sub("", short)
    words = [word.strip(",") for word in short.split()]
    # A second word is more often a trade too new for the dictionary than a surname.
    surname = len(words) == 2 and not re.search(r"(?i)(s|tech|ware|care|media|com|net|labs?)$", words[1])
    candidates = words if surname else words[:1]
    named = (word for word in candidates if re.fullmatch(r"[A-ZÀ-Þ][a-zA-ZÀ-ÿ&.-]{2,}", word))
    return next((word for word in named if not _is_ordinary(word)), "")


def _is_ordinary(phrase: str) -> bool:
    """Whether these words could stand in a sentence without naming anyone."""
    return all(
        _ALSO_ORDINARY.fullmatch(word) or (word.isascii() and not _dictionary().isdisjoint(_stems(word)))
        for word in re.findall(r"\w+", fold(phrase))
    )


def _stems(word: str) -> set[str]:
    endings = (
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
    )
    return {word.removesuffix(ending) + stem for ending, stem in endings if word.endswith(ending)}


@cache
def _dictionary() -> set[str]:
    """Webster's second edition, which has places and first names but no brands."""
    from english_words import get_english_words_set  # type: ignore[import-untyped]

    return get_english_words_set(["web2"], lower=True)


def _stands_alone(folded: str, start: int, end: int) -> bool:
    first, last = _script(folded[start]), _script(folded[end - 1])
    if first and first == _script(folded[start - 1 : start]):
        return False
    if last == "hangul":
        return _PARTICLES.match(folded, end) is not None
    return not last or last != _script(folded[end : end + 1]) or folded.startswith("グループ", end)


def _script(letter: str) -> str:
    """Of the scripts in which a word's edge can be seen. Kanji run on without one."""
    if "가" <= letter <= "힣":
        return "hangul"
    if "ァ" <= letter <= "ヺ" or letter == "ー":
        return "katakana"
    return "latin" if letter.isalnum() and letter < "\u0530" else ""


def _case_fits(written: str, alias: str) -> bool:
    """Any case will do for a name like FedEx, but "target", "Home health" and "nec" name nobody."""
    if written == alias:
        return True
    if alias.isupper() and len(alias) <= 3:
        return written.isupper()
    pairs = zip(re.split(r"[ -]", written), re.split(r"[ -]", alias), strict=False)
    lowered = any(word.islower() and not own.islower() and word not in ("of", "and") for word, own in pairs)
    return not lowered or not _is_ordinary(alias)


class _Folding(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if letter in "-‐‑" or (letter.isspace() and letter != "\n") or 0xD800 <= code <= 0xDFFF:
            letter = " "
        elif letter in "’‘":
            letter = "'"
        elif 0xFF01 <= code <= 0xFF5E or 0xC0 <= code < 0x250:
            letter = unicodedata.normalize("NFKD", letter)[0]
        self[code] = letter.lower()[0]
        return self[code]


_FOLDED = _Folding()
