"""A trained model: training it, deciding with it, and saving and loading it."""
