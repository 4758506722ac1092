"""What English reports commonly say, and how a question asks for it."""

from generation.pipeline.quote.language import Topic, either
from generation.pipeline.quote.languages.en_grammar import singular
from generation.pipeline.quote.languages.en_words import DATE

ADVERB = r"(?:(?:[a-z]+ly|now) )?"
VERB = r"[a-z]+s"
# A second predicate would be left without its subject.
ONE_PREDICATE = (
    r"(?!.*(?:,| and| but) (?:[a-z]+ly )?(?:is|has|had|was|will|does|it|its [a-z ]+ (?:is|are)|"
    r"(?:provide|offer|sell|operate|own|maintain|make|serve|intend|expect|employ|receive|deliver|distribute|"
    r"hold|manage|pay|send|develop|produce|buy|compete|continue|seek|conduct|generate|utilize|perform)s|"
    r"[a-z]+s (?:it|them|its|the|a|an)|(?:plans|uses|markets|works|manufactures|purchases) [a-z]+)\b)"
)
NOUN_PHRASE = (
    r"(?!(?:its|it|to|in|on|at|for|from|with|through|and|or|that|as|by|under|into|been|out|up|all|most|each|"
    r"[a-z]+ly(?<!approximately)|the (?!largest)|(?:a )?(?:majority|portion)|many|some|substantially|"
    r"customers|clients|consumers|users)\b)" + ONE_PREDICATE
)
MAIN = r"(?:(?:main|principal|primary|major|largest|key|current|direct|significant|target|core|typical) )*"
WHAT = r"what(?: (?:kinds?|types?|sorts?) of)?"
MAKES = "manufacture make produce design develop build process assemble fabricate grow"
PROVIDES, SELLS = "provide offer supply deliver", "sell market distribute"
MAKERS, PROVIDERS, SELLERS = "maker manufacturer producer developer", "provider supplier", "distributor marketer"
PREMISES = "facilities assets businesses properties"
BUSINESS_IS = rf"'s {MAIN}business is "
GOODS = "products? services? goods solutions? products_and_services equipment"


def _does(verbs: str, nouns: str, roles: str = "", *, asked: str = "") -> Topic:
    """What the company makes, owns or buys: the object of any of these verbs, or what it is a maker of."""
    said = either(" ".join(map(singular, verbs.split())))
    chain = rf"(?:{VERB},? (?:and )?)*{said}(?:, {VERB}(?=,| and))*(?:,? and {VERB})?"
    role = rf"is (?:an?|the|one of the) (?:[\w-]+,? ){{0,3}}{either(roles)}s?(?: and \w+)? of" if roles else chain
    return Topic(
        rf" {ADVERB}(?:{chain}|{role}) {NOUN_PHRASE}",
        rf"{WHAT}(?: {either(nouns)})? does @ {ADVERB}(?:[a-z]+(?:,|,? and) )*{either(asked or verbs)}\b",
        broad=bool(asked),
    )


def _did(said: str, asked: str, nouns: str) -> Topic:
    return Topic(
        rf"(?: {DATE})? (?:has )?{ADVERB}{either(said)} {NOUN_PHRASE}(?!.* and [a-z]+ed )",
        rf"{WHAT}(?: {either(nouns)})? (?:did|has) @ {either(f'{asked} {said}')}\b",
    )


def _sells(prepositions: str, asks: str) -> Topic:
    return Topic(
        rf" {ADVERB}(?:{VERB},? (?:and )?)*(?:sells|markets|distributes|ships)(?: and {VERB})? "
        rf"(?:its (?:[\w-]+ ){{1,4}}?)?{ADVERB}(?={either(prepositions)} )",
        asks,
    )


SELL = r"does @ (?:market and )?(?:sell|market|distribute|ship)(?: its (?:products|services))?"
ANY_GOODS = _does(f"{MAKES} {PROVIDES} {SELLS}", GOODS, f"{MAKERS} {PROVIDERS} {SELLERS}", asked=f"{PROVIDES} {SELLS}")
TOPICS = (
    Topic(
        rf" competes {ADVERB}(?:with|against) {NOUN_PHRASE}"
        rf"|'s {MAIN}competitors (?:[\w -]+ )?(?:include|are) (?![a-z]+(?:ed|er) )"
        rf"|'s (?:\w+ )*competition (?:\w+ )*comes? {ADVERB}from ",
        rf"(?:who|whom|what|which)(?: companies)? does @ compete (?:with|against)"
        rf"|(?:who|what) are @'s {MAIN}competitors",
        names_others=True,
    ),
    Topic(
        rf" {ADVERB}serves {NOUN_PHRASE}|'s {MAIN}(?:customers|clients) (?:include|are|consist of) {ADVERB}"
        r"(?![a-z]+ed |able|in )",
        rf"(?:who|whom|what (?:customers|markets|industries)) does @ serve"
        rf"|(?:who|what) are @'s {MAIN}(?:customers|clients)",
        names_others=True,
    ),
    _sells("through via", rf"how {SELL}"),
    _sells("to", rf"(?:to whom|where|how) {SELL}|(?:who|whom) {SELL} to"),
    Topic(
        rf" is (?=(?:an?|one of|the [a-z]+) (?!party|member|result|[A-Z]\w+ corporation)){ONE_PREDICATE}",
        rf"{WHAT} (?:company|business|firm) is @|what is @(?=\?)",
    ),
    _does(MAKES, GOODS, MAKERS),
    _does(PROVIDES, GOODS, PROVIDERS),
    _does(SELLS, GOODS, SELLERS),
    ANY_GOODS,
    _does("operate own run lease", PREMISES),
    _does("operate own run lease maintain have", PREMISES, asked="maintain have operate own"),
    _does("buy purchase obtain source import acquire", "materials raw_materials supplies"),
    _does("use utilize", "technology technologies methods? materials tools"),
    _did("acquired purchased bought", "acquire purchase buy", "company business assets"),
    _did("introduced launched released added opened", "introduce launch release add open", GOODS),
    _did("developed designed built created", "develop design build create", f"{GOODS} technology"),
    Topic(
        rf" is {ADVERB}(?:developing|testing|building|researching) {NOUN_PHRASE}",
        rf"{WHAT}(?: {either(GOODS)})? is @ (?:developing|testing|building|researching|working on)",
    ),
    Topic(
        rf" {ADVERB}(?:plans|intends|expects|aims|seeks) (?=to (?!be ))|'s (?:strategy|objective|goal) is (?=to )",
        r"what does @ (?:plan|intend|expect|aim|seek) to do|what does @ (?:plan|intend)(?= to )"
        r"|what (?:is|are) @'s (?:plans?|strategy|goal|objective)",
    ),
    Topic(
        rf"'s (?:[\w-]+ ){{0,3}}(?:products|services|solutions|offerings) (?:include|consist of) {NOUN_PHRASE}",
        rf"{WHAT}(?: {either(GOODS)})? does @ (?:offer|sell|provide)|what are @'s {MAIN}(?:products|services|solutions)"
        r"|what do @'s (?:products|services|solutions) include",
    ),
    Topic(
        rf"'s (?:[\w-]+ ){{0,3}}(?:products|solutions) are {ADVERB}used (?=(?:in|for|by|to) )",
        r"(?:where|how) are @'s (?:products|solutions) used|what are @'s (?:products|solutions) used for",
    ),
    Topic(
        rf"(?= is (?:an?|one of) |{ANY_GOODS.says})",
        rf"{WHAT} (?:company|business|firm) is @|what does @ specialize in",
        broad=True,
    ),
    Topic(
        rf"(?= {ADVERB}(?!is (?!an? |one of |[a-z]+ing )|has |was |expects )[a-z]+s\b|{BUSINESS_IS})",
        r"what does @ do\b",
        broad=True,
    ),
    Topic(
        rf"(?=(?: {DATE})? (?:has )?{ADVERB}(?:[a-z]+ed|began|became|built|bought|made|sold|taken)\b)",
        r"what (?:did @ do|has @ done)\b",
        broad=True,
    ),
)
