"""The queue, and the labels, rulings and comments that people give."""
