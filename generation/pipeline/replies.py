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
APOLOGY = re.compile(r"I(?:['’]m| am) (?:sorry|unable)|I can(?:not|['’]t)|Sorry\b|As an AI|죄송|申し訳")
TAG = re.compile(r"\[\[\s*(yes|no)\s*\]\]", re.IGNORECASE)
FINAL_TAG = re.compile(rf"(?:\A|\n)\W*(?:(?:final )?(?:decision|verdict)\W*)?{TAG.pattern}\W*\Z", re.IGNORECASE)


def read_question_and_answer(reply: str) -> tuple[str, str] | None:
    match = QUESTION_AND_ANSWER.search(re.sub(r"[^\S\n]+", " ", reply[: 4 * LONGEST_TEXT]))
    if match is None:
        return None
    question, answer = _tidy(match["labelled"] or match["bare"]), _tidy(match["answer"])
    return (question, answer) if question and answer and "<" not in (question[0], answer[0]) else None


def read_wrong_answer(reply: str) -> str:
    text = _tidy(WRONG_ANSWER_LABEL.split(reply[: 4 * LONGEST_TEXT])[-1].strip().split("\n\n")[0])
    return "" if ECHO.search(text) or APOLOGY.match(text) else text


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
