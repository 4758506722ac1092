ANSWERABILITY = {
    "version": 1,
    "answerable": "The question is clear, the source supports the marked answer, and no other option is true.",
    "unanswerable": [
        "The marked answer is wrong, or the source does not support it.",
        "A second option is also true.",
        "The question names no company.",
        "It rests on information that is out of date, and does not say which year it means.",
        "It takes knowledge that is not public, or unusual expertise.",
        "Its wording is ambiguous.",
        "It depends on a text or table that whoever takes the test will not see.",
        "It carries a bias or a stereotype.",
    ],
}
