import pytest

from generation.pipeline.sentences import OwnSentences, sentence_spans


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            "Mills\n\n  Norvale Inc. sells in the U.S. and Peru.  It grew 1.5%. ",
            ["Mills", "Norvale Inc. sells in the U.S. and Peru.", "It grew 1.5%."],
        ),
        ("ko", "귀리 1.5톤을 팝니다.공장은 둘입니다.", ["귀리 1.5톤을 팝니다.", "공장은 둘입니다."]),
        ("ja", "概要\n麦を売ります。麦を売ります。", ["概要", "麦を売ります。", "麦を売ります。"]),
        ("", "", []),
    ],
)
def test_spans_cut_the_text_into_its_sentences(language, text, expected):
    spans = sentence_spans(text, language)
    assert [text[start:end] for start, end in spans] == expected
    assert spans == sorted(set(spans))


def test_an_option_is_nearly_stated_only_by_one_sentence():
    own = OwnSentences(["We mill organic oats at two plants in Manitoba. Our trucks deliver rye to Ohio."])
    assert own.nearly_states("Norvale mills organic oats at two plants in Manitoba.")
    assert not own.nearly_states("Norvale delivers organic oats to Ohio.")
    assert not own.nearly_states("")


def test_korean_options_are_compared_despite_their_endings():
    own = OwnSentences(["당사는 군산 공장에서 유기농 귀리를 가공하고 있습니다."])
    assert own.nearly_states("군산 공장에서 유기농 귀리를 가공한다.")
    assert not own.nearly_states("울산 공장에서 선박 엔진을 조립한다.")
