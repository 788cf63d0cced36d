"""What each sentence counts as, by people's answers or an extraction's scores, and searching by that."""
