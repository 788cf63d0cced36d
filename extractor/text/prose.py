"""From running text to sentences under their headings."""

from extractor.text.headings import is_figures, is_heading
from extractor.text.split import split


def note_sentences(text: str) -> list[tuple[str, str]]:
    """The sentences of a typed text, each with its section. A line needs no full stop to be one."""
    found = []
    section = ""
    for line in text.split("\n"):
        line = line.strip()
        if not line.endswith("。"):
            if is_figures(line):
                continue
            if "。" not in line and is_heading(line):
                section = line
                continue
        found += [(sentence, section) for sentence in split(line)]
    return found
