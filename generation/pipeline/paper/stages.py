"""The `paper` recipe: section 3.1 of the KRX-Bench paper."""

from collections import Counter
from functools import cache, lru_cache

from core.hashing import seeded
from core.jobs.lease import Lease
from core.jobs.stages import Outcome, Stage
from core.llm.ledger import ask
from core.text import language_name
from generation.documents.models import Company, Document
from generation.documents.names import NameIndex, aliases_of
from generation.pipeline import candidates
from generation.pipeline.candidates import DISTRACTORS, company_of
from generation.pipeline.models import Candidate
from generation.pipeline.neighbours import nearest
from generation.pipeline.paper.filters import OptionFilter
from generation.pipeline.paper.passages import passage_count, passages
from generation.pipeline.prompt_files import prompt_named
from generation.pipeline.quality import QualityControl
from generation.pipeline.recipe import Recipe
from generation.pipeline.replies import read_question_and_answer, read_wrong_answer
from generation.pipeline.sentences import OwnSentences

NEIGHBOURS = 10
ROUNDS = 2  # an item left with too few distractors tries the next ten neighbours, once
DEFAULT_LANGUAGE = "en"


def choose_passages(lease: Lease) -> Outcome:
    run, chosen = lease.job.run, []
    for document in candidates.documents_of(run):
        spans = passages(document)
        seeded(document.digest).shuffle(spans)
        chosen += [
            Candidate(
                document=document,
                start=start,
                end=end,
                quote=document.text[start:end],
                language=run.language or DEFAULT_LANGUAGE,
            )
            for start, end in spans[: run.per_document]
        ]
        del document.text  # the candidates keep the document alive, and its text is the bulk of it
    return candidates.start(lease, chosen)


def _company_name(candidate: Candidate) -> str:
    document = candidate.document
    in_english = candidate.language == "en" and document.language != "en"
    return (company_of(document).english_name if in_english else "") or document.filed_as


def write_questions(lease: Lease) -> Outcome:
    batch, template = candidates.load(lease.units), prompt_named("paper_question")
    prompts = [
        template.fill(passage=each.quote, company=_company_name(each), language=language_name(each.language))
        for each in batch
    ]
    for candidate, reply in zip(batch, ask(lease, prompts), strict=True):
        candidates.note_call(candidate, reply)
        candidate.written_by_model = True
        if pair := read_question_and_answer(reply.text):
            candidate.question, candidate.answer = pair
        else:
            candidate.dropped = reply.problem or "The reply held no question and answer"
    return candidates.saved(batch)


def find_neighbours(lease: Lease) -> Outcome:
    rows = candidates.live(lease.job).values_list("pk", "question", "answer", "document__company")
    ids, questions, answers, companies = zip(*rows, strict=True)
    neighbours = dict(zip(ids, nearest(questions, companies, NEIGHBOURS * ROUNDS), strict=True))
    for first in range(0, len(ids), candidates.WRITE_SIZE):
        batch = candidates.load(ids[first : first + candidates.WRITE_SIZE])
        for candidate in batch:
            candidate.distractors = [answers[index] for index in neighbours[candidate.pk]]
        with lease.writing():
            candidates.save(batch)
    return Outcome()


@lru_cache(maxsize=1)
def _company_names(project_id: int, run_signature: str) -> NameIndex:
    """Built once for all the batches of a run."""
    companies = Company.objects.filter(project=project_id).values_list("pk", "names")
    return NameIndex({pk: aliases_of(names) for pk, names in companies})


def adapt_distractors(lease: Lease) -> Outcome:
    batch, template = candidates.load(lease.units), prompt_named("paper_distractor")
    names = _company_names(lease.job.project_id, lease.job.run.signature)

    @cache
    def own_sentences(company: int) -> OwnSentences:
        return OwnSentences(document.business_text for document in Document.objects.filter(company=company))

    def option_filter(candidate: Candidate) -> OptionFilter:
        company = company_of(candidate.document).pk
        allowed = {company} | names.companies_in(f"{candidate.question}\n{candidate.quote}")
        return OptionFilter(candidate.answer, names, allowed, own_sentences(company))

    adapted: dict[Candidate, list[str]] = {candidate: [] for candidate in batch}
    filtered: dict[Candidate, tuple[list[str], Counter[str]]] = {}
    notes: Counter[str] = Counter()
    short = batch
    for first in range(0, NEIGHBOURS * ROUNDS, NEIGHBOURS):
        asked = [(each, other) for each in short for other in each.distractors[first : first + NEIGHBOURS]]
        prompts = [template.fill(question=each.question, answer=each.answer, other=other) for each, other in asked]
        for (candidate, _), reply in zip(asked, ask(lease, prompts), strict=True):
            candidates.note_call(candidate, reply)
            if option := read_wrong_answer(reply.text):
                adapted[candidate].append(option)
            else:
                notes[f"options discarded: {reply.problem or 'The reply held no option'}"] += 1
        filtered |= {candidate: option_filter(candidate).apply(adapted[candidate]) for candidate in short}
        short = [candidate for candidate in short if len(filtered[candidate][0]) < DISTRACTORS]

    for candidate, (kept, discarded) in filtered.items():
        notes.update({f"options discarded: {cause}": count for cause, count in discarded.items()})
        if len(kept) < DISTRACTORS:
            candidate.distractors, candidate.dropped = (
                kept,
                "Fewer than four distractors survived the filters",
            )
        else:
            candidate.distractors = seeded(candidate.question, candidate.answer).sample(kept, DISTRACTORS)
    return candidates.saved(batch, notes)


QUALITY = QualityControl(
    prompt="paper_check",
    identity=lambda candidate: candidate.question,
    prompts_used=lambda candidate: ["paper_question", "paper_distractor"],
)

PAPER = Recipe(
    summary="The KRX-Bench paper's pipeline, for capable models: about 12 calls an item.",
    stages=[
        Stage("passages", "Choose passages", choose_passages),
        Stage(
            "questions",
            "Write questions and answers",
            write_questions,
            candidates.live_ids,
            candidates.batch_size,
        ),
        Stage("neighbours", "Find similar questions", find_neighbours, lambda job: candidates.live_ids(job)[:1]),
        Stage(
            "distractors",
            "Adapt and filter distractors",
            adapt_distractors,
            candidates.live_ids,
            lambda job: max(candidates.batch_size(job) // NEIGHBOURS, 1),
        ),
        *QUALITY.stages(),
    ],
    needs_model=True,
    per_document=1,
    calls_per_item=NEIGHBOURS + 2,
    fewest_items=DISTRACTORS + 1,
    capacity=passage_count,
    question_language=lambda filed_in, chosen: chosen or DEFAULT_LANGUAGE,
)
