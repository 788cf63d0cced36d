"""A starter and a cause model in the formats of those that ship, which pack to a few kilobytes."""

from extractor.base.networks import seeded
from extractor.causes.model import CauseModel
from extractor.causes.network import CauseTagger
from extractor.parts import Member
from extractor.phrases.network import PhraseLstm, PhraseShape
from extractor.phrases.ngrams import char_ngrams
from extractor.phrases.table import NgramTable
from extractor.sentences import LABELS, Sentence
from extractor.starter import building
from tests import notes


def build():
    """The networks are untrained: the regression and the stack are enough for the invented notes."""
    sentences = [Sentence(**row | {"date": None}) for row in notes.rows(20, seed=5, labelled=True)]
    ngrams = char_ngrams([sentence.text for sentence in sentences], short_phrases=True)
    table = NgramTable.empty(short_phrases=True).extended(ngrams, 400)
    shape = PhraseShape(len(table), size=8, units=8, layers=2)
    with seeded(0):
        network, tagger = PhraseLstm.untrained(shape).rounded(), CauseTagger.untrained(shape).rounded()
    members = [
        building._train_linear(sentences),
        Member(("phrases", "phrase-lstm"), table, network, list(LABELS)),
    ]
    return building._stacked(members, sentences, 0, {}), CauseModel(table, tagger)
