"""Building what ships: a fine-tuned encoder labels much text, and small networks learn to imitate it."""
