import pytest

from generation.documents.language import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("What does 삼성전자 make?", "en"),
        ("Which statement does 株式会社日立製作所 make?", "en"),
        ("Where is 현대자동차 based?", "en"),
        ("What does 株式会社みずほのかたち sell?", "en"),
        ("Name a product of 浜松ホトニクス株式会社.", "en"),
        ("Describe Acme's pumps.", "en"),
        ("What does Compagnie de la Lune et des Étoiles make?", "en"),
        ("SK하이닉스의 DRAM 제품은?", "ko"),
        ("Bank of the West의 주요 사업은?", "ko"),
        ("Communications & Power Industries Holding Corporation은 무엇을 만듭니까?", "ko"),
        ("任天堂의 주력 제품은 무엇입니까?", "ko"),
        ("Home Health Corporation of Americaの主な事業は何ですか。", "ja"),
        ("삼성전자の主力製品は？", "ja"),
        ("目的は何か。", "ja"),
        ("三星电子的主要产品是什么？", "zh"),
        ("浜松ホトニクス生产什么产品？", "zh"),
        ("Tyson Foods 有哪些品牌？", "zh"),
        ("La société fabrique des pompes et les vend dans toute la France.", "fr"),
        ("Das Unternehmen stellt Pumpen her und verkauft sie in der Schweiz.", "de"),
        ("Yhtiö valmistaa pumppuja ja myy niitä kunnille sekä teollisuudelle.", ""),
        ("Компания производит насосы для The Water Board.", ""),
        ("任天堂", ""),
        ("12,345", ""),
        ("", ""),
    ],
)
def test_grammar_decides_rather_than_names(text, language):
    assert language_of(text) == language


def test_a_long_document_is_not_judged_by_its_cover():
    cover = "This is the annual report of the company. " * 10
    assert language_of(cover + "당사는 산업용 펌프를 만들어 국내외에 판매합니다. " * 1000) == "ko"
