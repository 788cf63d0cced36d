"""Words and sentences as vectors: word2vec, SWEM, SCDV and ELMo, and their pretraining."""
