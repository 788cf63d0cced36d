"""The recipe of the starter and the cause model. docs/starter.md says how it was chosen."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from extractor.base.examples import Examples
from extractor.base.hugging_face import open_encoder
from extractor.base.networks import seeded
from extractor.base.residual import fit_residual, one_hot
from extractor.base.settings import Settings
from extractor.causes.model import CauseModel, in_context
from extractor.causes.tags import InContext
from extractor.classifiers.logistic import Logistic
from extractor.embeddings.characters import CharTfIdf, character_ngrams
from extractor.models.training import deduplicate
from extractor.parts import Member
from extractor.phrases.network import PhraseShape
from extractor.phrases.ngrams import CharNgrams, char_ngrams
from extractor.phrases.table import NgramTable
from extractor.progress import Progress, nth_portion, portion, silent
from extractor.sentences import LABELS, Sentence
from extractor.starter.datasets import NOTES, Material
from extractor.starter.model import STARTER, Starter
from extractor.starter.stack import WINDOW, fit_stack, mean_logits
from extractor.starter.teaching.splicing import Splicer
from extractor.starter.teaching.students import distil_causes, distil_labels
from extractor.starter.teaching.teacher import Targets, pretrain, teach, train_teacher
from extractor.text.analyser import Analyser

_ANALYSER = Analyser("mecab")
"""No member needs it. Explanations take a sentence apart by its words."""
_PENALTY = 0.03
_SHARES = [0.2, 0.8]
_THRESHOLD = 0.45
_REPEATS_OF_LABELLED = 4


@dataclass(frozen=True)
class Recipe:
    pretraining_epochs: int = 4
    teachers: int = 3
    teacher_epochs: int = 6
    splices: Mapping[str, int] = field(
        default_factory=lambda: {"filings": 700_000, "watchers": 250_000, NOTES: 900_000}
    )
    ngrams: int = 60_000
    size: int = 128
    units: int = 128
    label_epochs: int = 6
    cause_epochs: int = 8
    seed: int = 0


def build(
    material: Material, encoder: str, recipe: Recipe, progress: Progress = silent
) -> tuple[Starter, CauseModel]:
    labelled = deduplicate(chain(*material.labelled.values()))
    linear = _train_linear(labelled)
    with seeded(recipe.seed):
        ngrams = char_ngrams(transfer_text(material, linear, recipe), short_phrases=True)
        targets = _ask_teachers(material, encoder, ngrams, recipe, portion(progress, 0, 0.65))
        table = NgramTable.empty(short_phrases=True).extended(ngrams, recipe.ngrams)
        ngrams = ngrams.renumbered(table.rows)
        shape = PhraseShape(len(table), recipe.size, recipe.units, layers=2)
        network, tagger = distil_labels(
            shape, ngrams, targets, recipe.label_epochs, recipe.seed, portion(progress, 0.65, 0.85)
        )
        tagger = distil_causes(
            tagger, ngrams, targets, recipe.cause_epochs, recipe.seed, portion(progress, 0.85, 1)
        )
    members = [linear, Member(("phrases", "phrase-lstm"), table, network, list(LABELS))]
    notes = {"training": len(labelled)}
    return _stacked(members, material.calibration, recipe.seed, notes), CauseModel(table, tagger, notes)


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


def real_text(material: Material) -> dict[str, list[InContext]]:
    """The distinct sentences of each kind, labelled or not."""
    kinds = {}
    for kind in material.labelled | material.corpus:
        sentences = [*material.labelled.get(kind, []), *material.corpus.get(kind, [])]
        kinds[kind] = list({item.text: item for item in in_context(sentences, sentences)}.values())
    return kinds


def _labelled_in_context(material: Material) -> list[tuple[Sentence, InContext]]:
    """Some were labelled singly, and only the corpus has the sentence before them."""
    labelled = list(chain(*material.labelled.values()))
    before = {item.text: item.before for item in chain(*real_text(material).values())}
    pairs = zip(labelled, in_context(labelled, labelled), strict=True)
    return list({s.text: (s, InContext(s.text, item.before or before[s.text])) for s, item in pairs}.values())


def transfer_text(material: Material, linear: Member, recipe: Recipe) -> list[str]:
    """What the students are taught on: all real text, and splices. Half comes after the sentence before it."""
    kinds = real_text(material)
    p_factor = {
        kind: linear.predict(Examples([Sentence(item.text) for item in inputs], _ANALYSER))[:, 0]
        for kind, inputs in kinds.items()
    }
    splicer = Splicer(kinds, p_factor, recipe.seed)
    inputs = chain(
        *kinds.values(),
        [item for _, item in _labelled_in_context(material)] * _REPEATS_OF_LABELLED,
        *(splicer.splices(kind, recipe.splices.get(kind, 0)) for kind in kinds),
    )
    rng = random.Random(recipe.seed)
    return [item.joined() if rng.random() < 0.4 else item.text for item in inputs]


def _ask_teachers(
    material: Material, encoder: str, ngrams: CharNgrams, recipe: Recipe, progress: Progress
) -> Targets:
    tokeniser, network = open_encoder(encoder, "AutoModelForMaskedLM")
    kinds = real_text(material)
    text = char_ngrams([item.text for item in chain(*kinds.values(), kinds.get(NOTES, []))])
    pretrain(tokeniser, network, text, recipe.pretraining_epochs, recipe.seed, portion(progress, 0, 0.3))
    labelled, training = _labelled_in_context(material), portion(progress, 0.3, 0.65)
    teachers = [
        train_teacher(
            tokeniser,
            network.base_model,
            labelled,
            recipe.teacher_epochs,
            recipe.seed + number,
            nth_portion(training, number, recipe.teachers),
        )
        for number in range(recipe.teachers)
    ]
    return teach(tokeniser, teachers, ngrams, portion(progress, 0.65, 1))
