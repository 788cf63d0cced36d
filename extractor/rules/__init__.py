"""Clue expressions, company keywords and the rules built on them, after Sakai et al."""
