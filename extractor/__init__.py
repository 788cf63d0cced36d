"""Find the sentences in Japanese corporate text that say why a company's results moved."""
