"""Reading models' replies. Whatever is not plainly in the format asked for is unparsed, never guessed at."""

import re

LONGEST_TEXT = 1000
LABEL = r"[*#\s]*(?:{})[*\s]*[:：][*\s]*"
QUESTION_LABEL = LABEL.format("Q|Question|질문|質問|问题")
ANSWER_LABEL = LABEL.format("A|Answer|답변?|정답|回答|答え|答案")
QUESTION_AND_ANSWER = re.compile(
    rf"(?:(?:\A|\n)(?:{QUESTION_LABEL})+(?P<labelled>[^\n]+?)|\A(?P<bare>[^\n]+?[?？]))"
    rf"(?:\s|(?<=[?？。])){ANSWER_LABEL}(?P<answer>.+?)(?=\n\s*\n|\s{QUESTION_LABEL}|\Z)",
    re.DOTALL | re.IGNORECASE,
)
WRONG_ANSWER_LABEL = re.compile(r"(?:\A|\n)" + LABEL.format(r"(?:good )?wrong answer|오답|誤答"), re.IGNORECASE)
ECHO = re.compile(r"(?:gold|irrelevant|wrong|correct) answer|\A(?:question|q)\s*:|[{}]|[:?？]\Z", re.IGNORECASE)
# An answer about a company never speaks as "I", apologises, or addresses whoever asked.
MODEL_SPEAKING = re.compile(
    r"(?:\A|[,.!] |\b(?:but|so|and|that) )I(?:['’]\w+| [a-z])"
    r"|\A(?:Sorry|Unfortunately|Apologies|Sure|Certainly|Of course|Okay|Here(?:['’]s| is| are)|As an AI)\b"
    r"|\b(?:[Yy]our|[Tt]his|[Tt]hat) request\b"
    r"|죄송|드릴 수 없|도와드|申し訳|いたしかね|お手伝い|お答えでき|抱歉|我(?:不能|无法)"
)
PREAMBLE = re.compile(r"\A[^\n]*[:：][*\s]*\n")
TAG = re.compile(r"\[\[\s*(yes|no)\s*\]\]", re.IGNORECASE)
FINAL_TAG = re.compile(rf"(?:\A|\n)\W*(?:(?:final )?(?:decision|verdict)\W*)?{TAG.pattern}\W*\Z", re.IGNORECASE)


def read_question_and_answer(reply: str) -> tuple[str, str] | None:
    match = QUESTION_AND_ANSWER.search(re.sub(r"[^\S\n]+", " ", reply[: 4 * LONGEST_TEXT]))
    if match is None:
        return None
    question, answer = _tidy(match["labelled"] or match["bare"]), _tidy(match["answer"])
    if not question or not answer or "<" in (question[0], answer[0]) or MODEL_SPEAKING.search(answer):
        return None
    return question, answer


def read_wrong_answer(reply: str) -> str:
    text = _tidy(PREAMBLE.sub("", WRONG_ANSWER_LABEL.split(reply[: 4 * LONGEST_TEXT])[-1].strip()).split("\n\n")[0])
    return "" if ECHO.search(text) or MODEL_SPEAKING.search(text) else text


def read_verdict(reply: str) -> bool | None:
    """With both tags in the reply, only a last line that is nothing but the decision counts."""
    tags = {tag.lower() for tag in TAG.findall(reply)}
    if len(tags) > 1 and (final := FINAL_TAG.search(reply[-200:])):
        tags = {final[1].lower()}
    return tags == {"yes"} if len(tags) == 1 else None


def _tidy(text: str) -> str:
    text = " ".join(text.replace("**", "").split())
    if len(text) > 1 and text[0] in '"“' and text[-1] in '"”' and not re.search('["“”]', text[1:-1]):
        text = text[1:-1]
    return text if len(text) <= LONGEST_TEXT else ""
