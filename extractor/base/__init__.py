"""What every method is built from: its settings, its training data, seeds, batches and files."""
