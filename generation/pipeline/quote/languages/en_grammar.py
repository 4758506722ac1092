"""English in the first person plural, put into the third person singular. In doubt it gives up."""

import re

from generation.pipeline.quote.language import either, words

IRREGULAR = {"are": "is", "have": "has", "do": "does", "were": "was"}
UNCHANGING = words("""
    may might could would should
    will can must had did began became bought brought built chose drew found gave grew held kept led left lost
    made met paid ran sold sent spent spun took undertook went withdrew won wrote
""")
VERBS = words("""
    are have do acquire add administer allow analyze apply assemble assist attract begin believe bring build
    buy collect combine compete conduct continue convert coordinate create deliver depend deploy derive develop
    distribute earn employ enable engage enter establish evaluate expand expect generate give grow hire hold
    identify implement improve include install integrate intend introduce invest keep maintain make manage
    manufacture obtain offer operate originate outsource own participate pay perform prepare produce promote
    protect provide publish pursue raise receive recruit reduce rely resell retain run seek sell send serve
    bid commit specialize strive take utilize
""")
VERBS_OR_NOUNS = words("""
    aim blend charge contract control design distill dry engineer export finance focus fund harvest help host
    import lease license market mill mine monitor package partner plan process purchase refine rent repair
    research service ship source store supply support target test train transport use work
""")
ADVERB = r"(?:(?!(?:supply|apply|rely|comply|fly|multiply)\b)[a-z]+ly|also|now|often|still|both|further|then)"
OBJECT = either("a an the our its them it their all approximately")
KNOWN = either(" ".join(VERBS | VERBS_OR_NOUNS))
FIRST_VERBS = re.compile(rf"((?:{ADVERB} )*)([a-z-]+)\b((?:(?:,? and|,? or|,) (?:{ADVERB} )?{KNOWN}\b)*)")
JOINED = re.compile(rf"(,| and| but| or) ((?:{ADVERB} )?)(?!(?:and|but|or) )([a-z]+)(?= ({OBJECT}\b)?)")
OTHER_CLAUSE = re.compile(rf"\b(?:to (?:{ADVERB} )?{KNOWN}|that|which|who|where|when|while|will|can|helps?)\b")
NOT_A_VERB = re.compile(
    r".*(?:s|ed|ing|ly)|and|or|but|in|on|at|to|for|from|with|by|of|through|under|over|into|then|where|which|"
    r"when|while|both|all|each|that|because|so|near|about|during|before|after|within|throughout|around|outside"
)


def singular(verb: str) -> str:
    if verb in IRREGULAR:
        return IRREGULAR[verb]
    if verb in UNCHANGING or re.search(r"[^e]ed$|^agreed$", verb):
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if re.search(r"(?:s|x|z|ch|sh|o)$", verb) else "s")


def third_person(predicate: str) -> str:
    """What follows "we", as it would follow "it"; "" if some word may or may not be one of its verbs."""
    first = FIRST_VERBS.match(predicate)
    if not first or first[2] in ("and", "at", "as", "in", "the"):
        return ""
    chained = re.sub(rf"\b{KNOWN}\b", lambda verb: singular(verb[0]), first[3])
    done, rest = first[1] + singular(first[2]) + chained, predicate[first.end() :]
    present = singular(first[2]) != first[2]
    position = 0
    for joined in JOINED.finditer(rest):
        word, before = joined[3], rest[: joined.start()]
        surely = word in VERBS - {"manufacture"} or (word in VERBS_OR_NOUNS and joined[4])
        if not surely:
            verb_like = word in VERBS_OR_NOUNS or re.search("(?:ate|ize|ify)$", word)
            if present and (verb_like or (joined[4] and not NOT_A_VERB.fullmatch(word))):
                return ""
        elif not OTHER_CLAUSE.search(before):
            done += rest[position : joined.start(3)] + singular(word)
            position = joined.end(3)
        elif not re.search(rf"\b{KNOWN}$", before):  # in "to make and sell", both belong to "to"
            return ""
    return done + rest[position:]
