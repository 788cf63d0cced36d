import random
from collections import Counter

from scipy.stats import chisquare

from annotator.models import Import, Sentence
from annotator.services.corpus import sampling
from tests import notes


def test_every_sentence_is_equally_likely_across_imports_and_holes(project, owner):
    owner.upload("reference.jsonl", notes.jsonl(notes.rows(5, seed=1)), purpose="reference")
    owner.upload("more.jsonl", notes.jsonl(notes.rows(25, seed=2)))
    corpus = Import.objects.corpus()
    Sentence.objects.filter(imported_in=corpus.latest("id"), position__in=[1, 2]).delete()
    corpus.filter(pk=corpus.latest("id").pk).update(sentence_count=100)

    samples = [sampling.sample_ids(corpus, 20, random.Random(seed)) for seed in range(200)]
    assert all(len(set(sample)) == 20 for sample in samples)
    counts = Counter(pk for sample in samples for pk in sample)
    assert set(counts) == set(Sentence.objects.corpus(project).values_list("id", flat=True))
    assert chisquare(list(counts.values())).pvalue > 0.01
