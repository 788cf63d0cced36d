"""What a teacher reads with: MeCab's words, through ELMo, word2vec and two BiLSTM layers."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import best_device, reverse, token_mask
from extractor.embeddings.elmo import BOUNDARY, LAYERS, Elmo
from extractor.embeddings.pretrained import ELMO, WORD2VEC, read_pretrained
from extractor.embeddings.sequences import pad
from extractor.embeddings.word2vec import WordVectors
from extractor.phrases.ngrams import CharNgrams
from extractor.text.analyser import Analyser

_ANALYSER = Analyser("mecab")
_INPUT_SIZE = 256
_CHARACTER_BUCKETS = 8_192
_DROPOUT, _WORD_DROPOUT = 0.3, 0.06


class WordBatch(NamedTuple):
    """Folded sentences, so that a teacher knows nothing that its students cannot see."""

    distinct: list[str]
    words: Tensor
    """(sentences, width): places in `distinct`, with a boundary at both ends."""
    lengths: Tensor
    word_of_character: Tensor
    """(characters,): a place in the flattened `words`."""
    place_in_word: Tensor
    codes: Tensor


def word_batch(ngrams: CharNgrams) -> WordBatch:
    distinct = {BOUNDARY: 0}
    rows = [
        np.array([0, *(distinct.setdefault(token.surface, len(distinct)) for token in tokens), 0])
        for tokens in _ANALYSER.analyse(ngrams.texts())
    ]
    words, lengths = pad(rows, np.int64), np.array([len(row) for row in rows])
    sizes = np.array([len(word) or 1 for word in distinct])[words]  # A boundary stands for a sentence's mark.
    # The analyser may drop or expand a rare character, which must not shift the next sentence's words.
    starts = np.minimum(sizes.cumsum(axis=1) - sizes + ngrams.starts[:-1, None], ngrams.starts[1:, None] - 1)
    real = np.flatnonzero(np.arange(words.shape[1]) < lengths[:, None])
    characters = np.arange(len(ngrams.codes))
    word_of = real[np.searchsorted(starts.ravel()[real], characters, side="right") - 1]
    arrays = words, lengths, word_of, characters - starts.ravel()[word_of], ngrams.codes.astype(np.int64)
    return WordBatch(list(distinct), *(torch.from_numpy(array).to(best_device()) for array in arrays))


class WordEncoder(nn.Module):
    def __init__(self, units: int) -> None:
        super().__init__()
        self.elmo = read_pretrained(ELMO, "", Elmo.restore)
        self.word2vec = read_pretrained(WORD2VEC, "", WordVectors.restore)
        self.characters = nn.Embedding(_CHARACTER_BUCKETS, _INPUT_SIZE)
        nn.init.normal_(self.characters.weight, std=0.05)
        # ELMo's first layer is the same in both directions.
        self.inputs = nn.Linear((2 * LAYERS - 1) * self.elmo.size + self.word2vec.table.shape[1], _INPUT_SIZE)
        self.lstms = nn.ModuleList(
            nn.LSTM(size, units, batch_first=True)
            for size in (_INPUT_SIZE, _INPUT_SIZE, 2 * units, 2 * units)
        )

    def forward(self, batch: WordBatch) -> Tensor:
        """States (sentences, width, 2 * units)."""
        states = self._embed(batch)
        for layer in range(2):
            inputs = self._dropout(states)
            forwards, _ = self.lstms[2 * layer](inputs)
            backwards, _ = self.lstms[2 * layer + 1](reverse(inputs, batch.lengths))
            both = torch.cat([forwards, reverse(backwards, batch.lengths)], dim=2)
            states = states + both if layer else both
        return states

    def _embed(self, batch: WordBatch) -> Tensor:
        look_up, device = nn.functional.embedding, batch.words.device
        spelt = look_up(batch.words, self.elmo.encoder(self.elmo.encode_characters(batch.distinct)))
        _, lower, upper = self.elmo(spelt, batch.lengths)
        layers = [nn.functional.layer_norm(side, side.shape[-1:]) for side in (spelt, *lower, *upper)]
        table = torch.from_numpy(self.word2vec.table[self.word2vec.rows(batch.distinct)]).to(device)
        inputs = self.inputs(self._dropout(torch.cat([*layers, look_up(batch.words, table)], dim=2)))
        characters = self.characters(batch.codes % _CHARACTER_BUCKETS)
        summed = characters.new_zeros(batch.words.numel(), _INPUT_SIZE).index_add(
            0, batch.word_of_character, characters
        )
        kept = token_mask(batch.lengths, batch.words.shape[1])
        if self.training:
            kept &= torch.rand(kept.shape, device=device) >= _WORD_DROPOUT
        return (inputs + summed.view(inputs.shape)) * kept[:, :, None]

    def _dropout(self, states: Tensor) -> Tensor:
        """One mask for all of a sentence's words."""
        return states * nn.functional.dropout(torch.ones_like(states[:, :1]), _DROPOUT, self.training)
