"""Networks that read a sentence as phrases of character n-grams: the starter, its fast path and the causes."""
