"""Which language a document or a single question is written in.

Grammar decides, not the share of each script: a question is often mostly a foreign company's name.
"""

import re
from collections import Counter

SAMPLE = 3000  # characters from each of the start, middle and end of a long text

# Frequent words that are not also words of another language here, or of English filings.
FUNCTION_WORDS = {
    "en": "the of and to is are were for with that which what who whom whose when where why how does did has "
    "have its their our we it this these from by be not at about describe explain select choose",
    "fr": "le les des du et est une dans pour qui sur au aux avec sont nous ses ce cette quel quelle quels",
    "de": "der die das und ist sind ein eine einen für mit von dem den im auf nicht wir welche stellt wird",
    "es": "el los las y del sus por es qué cuál cuáles como más",
    "it": "il gli di che della delle dei è sono nel quali",
    "pt": "os não uma dos são em ao seus qual quais",
    "nl": "het een van voor zijn wordt niet ook welke",
}
_LANGUAGE_OF_WORD = {word: code for code, words in FUNCTION_WORDS.items() for word in words.split()}

_LATIN_WORD = re.compile(r"[a-zà-öø-ž]+")
_ENGLISH_QUESTION = re.compile(r"(What|Which|Who|Where|When|Why|How) [a-z]+ .{0,200}\?")
_HANGUL = re.compile(r"[가-힣]")
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")
_HAN = re.compile(r"[一-鿿]")
_OTHER_LETTER = re.compile(r"[\u0370-\u10ff]")  # Greek, Cyrillic, Arabic, Indic, Thai and the like
_GRAMMAR = {
    "ko": re.compile(r"[은는이가을를의에로와과다까요]\b"),
    "ja": re.compile(r"[のはをがにでとかすたる]"),
    "zh": re.compile(r"[的是了吗嗎呢哪么麼这這们們]"),
}


def language_of(text: str) -> str:
    """An ISO 639-1 code, or "" when the text does not show one."""
    if len(text) > 3 * SAMPLE:
        middle = len(text) // 2
        text = " ".join((text[:SAMPLE], text[middle : middle + SAMPLE], text[-SAMPLE:]))
    if _ENGLISH_QUESTION.fullmatch(text):
        return "en"
    words = _LATIN_WORD.findall(text.lower())
    votes = Counter(_LANGUAGE_OF_WORD[word] for word in words if word in _LANGUAGE_OF_WORD)
    latin, latin_votes = votes.most_common(1)[0] if votes else ("", 0)
    if latin_votes * 25 < len(words):  # a few borrowed words in a language that is not listed
        latin, latin_votes = "", 0
    if text.isascii():
        return latin
    if len(_OTHER_LETTER.findall(text)) > len(text) / 3:
        return ""
    asian, asian_votes, letters = _east_asian(text)
    if latin:
        # A Korean or Japanese sentence ends in its own script, even after "Bank of the West".
        ends_asian = bool(asian_votes) and re.search(r"[은는요까다はかす]\W*$", text[-8:]) is not None
        return asian if asian_votes + ends_asian > latin_votes or letters > 8 * len(words) else latin
    return asian if asian_votes or letters > 2 * len(words) else ""


def _east_asian(text: str) -> tuple[str, int, int]:
    """The likeliest of Korean, Japanese and Chinese, its marks of grammar, and the letters of all three."""
    hangul, kana, han = (len(script.findall(text)) for script in (_HANGUL, _KANA, _HAN))
    marks = {code: len(pattern.findall(text)) for code, pattern in _GRAMMAR.items()}
    code = max(marks, key=marks.__getitem__)
    if not marks[code]:
        # A few ideographs alone could be a Japanese name as well as Chinese.
        code = "ko" if hangul > kana else "ja" if kana else "zh" if han > 12 else ""
    elif code == "zh" and max(hangul, kana) > han:  # 的 is common in Japanese too
        code = "ko" if hangul > kana else "ja"
    return code, marks.get(code, 0), hangul + kana + han
