"""The recipe of the starter and the cause model. docs/starter.md says how it was chosen."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from extractor.base.examples import Examples
from extractor.base.networks import seeded
from extractor.base.residual import fit_residual, one_hot
from extractor.base.settings import Settings
from extractor.base.splits import chunks
from extractor.causes.adapting import adapt_causes
from extractor.causes.model import CauseModel, in_context
from extractor.causes.tags import InContext
from extractor.classifiers.logistic import Logistic
from extractor.embeddings.characters import CharTfIdf, character_ngrams
from extractor.models.training import deduplicate
from extractor.parts import Member
from extractor.phrases.ngrams import CharNgrams, char_ngrams
from extractor.phrases.table import NgramTable
from extractor.phrases.training import FineTuning
from extractor.progress import Progress, nth_portion, portion, silent
from extractor.sentences import LABELS, Sentence
from extractor.starter.datasets import NOTES, Material, recombined_reasons
from extractor.starter.model import STARTER, Starter
from extractor.starter.stack import WINDOW, fit_stack, mean_logits
from extractor.starter.teaching.splicing import Splicer
from extractor.starter.teaching.students import distil, untrained_student
from extractor.starter.teaching.teacher import Targets, teach, train_teacher
from extractor.text.analyser import Analyser

_ANALYSER = Analyser("mecab")
"""No member needs it. Explanations take a sentence apart by its words."""
_PENALTY = 0.03
_SHARES = [0.2, 0.8]
_THRESHOLD = 0.45
_REPEATS_OF_LABELLED = 2
_IN_CONTEXT = 0.3
_LEAST_CHANCE = 0.3
_ON_LABELLED_CAUSES = FineTuning(
    epochs=8,
    rate=0.004,
    vector_rate=0.004,
    halfway_labels=9_000,
    dropout=0.2,
    max_sentences_read=400_000,
)

ByKind = dict[str, list[InContext]]
Example = tuple[Sentence, InContext]


@dataclass(frozen=True)
class Recipe:
    teachers: int = 2
    teacher_epochs: int = 9
    splices: Mapping[str, int] = field(default_factory=lambda: {"filings": 170_000, NOTES: 200_000})
    ngrams: int = 60_000
    student_epochs: int = 4
    reasons: int = 4_000
    seed: int = 0


def build(material: Material, recipe: Recipe, progress: Progress = silent) -> tuple[Starter, CauseModel]:
    labelled = deduplicate(chain(*material.labelled.values()))
    linear = _train_linear(labelled)
    real = real_text(material)
    examples = _labelled_in_context(material, real)
    with seeded(recipe.seed):
        ngrams = char_ngrams(_transfer_text(real, examples, linear, recipe), short_phrases=True)
        targets = _ask_teachers(examples, ngrams, recipe, portion(progress, 0, 0.65))
        table = NgramTable.empty(short_phrases=True).extended(ngrams, recipe.ngrams)
        ngrams = ngrams.renumbered(table.rows)
        network, tagger = distil(
            untrained_student(table),
            ngrams,
            targets,
            recipe.student_epochs,
            recipe.seed,
            portion(progress, 0.65, 0.98),
        )
    cause_model = adapt_causes(
        chain(*material.labelled.values(), recombined_reasons(recipe.reasons, recipe.seed)),
        context=chain(*material.corpus.values()),
        base=CauseModel(table, tagger),
        config=_ON_LABELLED_CAUSES,
        seed=recipe.seed,
        progress=portion(progress, 0.98, 1),
    )
    members = [linear, Member(("phrases", "phrase-lstm"), table, network, list(LABELS))]
    return _stacked(members, material.calibration, recipe.seed, {"training": len(labelled)}), cause_model


def _stacked(
    members: list[Member], held_out: Sequence[Sentence], seed: int, notes: dict[str, int]
) -> Starter:
    votes = np.array([member.predict(Examples(held_out, _ANALYSER)) for member in members])
    stack = fit_stack(mean_logits(votes, _SHARES), held_out)
    starter = Starter(STARTER, members, None, _ANALYSER, Settings(), seed, list(_SHARES), stack=stack)
    starter.threshold, starter.window, starter.notes = _THRESHOLD, WINDOW, dict(notes)
    return starter


def _train_linear(sentences: Sequence[Sentence]) -> Member:
    ngrams, targets = character_ngrams(sentences), one_hot(sentences)
    characters = CharTfIdf.from_ngrams(ngrams)
    weights = fit_residual(characters.weigh(ngrams), np.zeros_like(targets), targets, _PENALTY)
    classifier = Logistic(weights, np.zeros(len(LABELS), np.float32))
    return Member(("characters", "logistic"), characters, classifier, list(LABELS))


def real_text(material: Material) -> ByKind:
    """The distinct sentences of each kind, labelled or not."""
    kinds = {}
    for kind in material.labelled | material.corpus:
        sentences = [*material.labelled.get(kind, []), *material.corpus.get(kind, [])]
        kinds[kind] = list({item.text: item for item in in_context(sentences, sentences)}.values())
    return kinds


def _labelled_in_context(material: Material, real: ByKind) -> list[Example]:
    """Some were labelled singly, and only the corpus has the sentence before them."""
    labelled = list(chain(*material.labelled.values()))
    before = {item.text: item.before for item in chain(*real.values())}
    pairs = zip(labelled, in_context(labelled, labelled), strict=True)
    return list({s.text: (s, InContext(s.text, item.before or before[s.text])) for s, item in pairs}.values())


def _transfer_text(real: ByKind, examples: list[Example], linear: Member, recipe: Recipe) -> list[str]:
    """What the students are taught on: real text, and splices. Some come after the sentence before it."""
    scores = {kind: _p_factor(linear, inputs) for kind, inputs in real.items()}
    splicer = Splicer(real, scores, recipe.seed)
    splices = [item for kind in real for item in splicer.splices(kind, recipe.splices.get(kind, 0))]
    inputs = [*chain(*real.values()), *splices]
    labelled = [item for _, item in examples] * _REPEATS_OF_LABELLED
    rng = random.Random(recipe.seed)
    # What is plainly no factor teaches little, and most text is that.
    chances = _LEAST_CHANCE + 4 * np.concatenate([*scores.values(), _p_factor(linear, splices)])
    kept = [item for item, chance in zip(inputs, chances, strict=True) if rng.random() < chance]
    return [item.joined() if rng.random() < _IN_CONTEXT else item.text for item in kept + labelled]


def _p_factor(linear: Member, inputs: Sequence[InContext]) -> np.ndarray:
    parts = (Examples([Sentence(item.text) for item in part], _ANALYSER) for part in chunks(inputs, 20_000))
    return np.concatenate([np.empty(0, np.float32), *(linear.predict(examples)[:, 0] for examples in parts)])


def _ask_teachers(examples: list[Example], ngrams: CharNgrams, recipe: Recipe, progress: Progress) -> Targets:
    training = portion(progress, 0, 0.5)
    teachers = [
        train_teacher(
            examples,
            recipe.teacher_epochs,
            recipe.seed + number,
            nth_portion(training, number, recipe.teachers),
        )
        for number in range(recipe.teachers)
    ]
    return teach(teachers, ngrams, portion(progress, 0.5, 1))
