"""What goes in a cell."""


def as_text(value: object) -> str:
    """A list becomes one cell."""
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
