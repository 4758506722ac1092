from generation.pipeline.quote.languages.en import ENGLISH
from generation.pipeline.quote.languages.ja import JAPANESE
from generation.pipeline.quote.languages.ko import KOREAN

BY_CODE = {language.code: language for language in (ENGLISH, KOREAN, JAPANESE)}
LANGUAGES = tuple(BY_CODE)
