"""Word's XML: the text that a reader of the page would see."""

import re
from collections.abc import Iterator

from lxml import etree

Element = etree._Element

# Deleted and moved text, furigana, and the second copy that Word keeps of each text box.
_INVISIBLE = ("{*}del", "{*}moveFrom", "{*}rt", "{*}Fallback")
_HIDING = ("strike", "dstrike", "vanish")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class Styles:
    """Japanese Word gives its styles ids such as "1" and "a3", but keeps their English names."""

    def __init__(self, part: Element | None) -> None:
        self.headings: set[str] = set()
        self.hiding: dict[str, set[str]] = {}
        for style in () if part is None else part.iter("{*}style"):
            key, name = attribute(style, "styleId"), attribute(style.find("{*}name")).lower()
            if re.fullmatch(r"heading \d|title|toc \d", name):
                self.headings.add(key)
            inherited = self.hiding.get(attribute(style.find("{*}basedOn")), set())
            if hiding := _hiding(style.find("{*}rPr"), inherited):
                self.hiding[key] = hiding

    def is_heading(self, paragraph: Element) -> bool:
        return attribute(paragraph.find("{*}pPr/{*}pStyle")) in self.headings

    def hides(self, run: Element) -> bool:
        styled: set[str] = set()
        if self.hiding:
            paragraph = next(run.iterancestors("{*}p"), run)
            for style in (paragraph.find("{*}pPr/{*}pStyle"), run.find("{*}rPr/{*}rStyle")):
                styled |= self.hiding.get(attribute(style), set())
        return bool(_hiding(run.find("{*}rPr"), styled))


def _hiding(properties: Element | None, inherited: set[str]) -> set[str]:
    """Which of the properties that strike out or hide text are on. A run may turn off its style's."""
    found = set(inherited)
    for setting in (
        () if properties is None else properties.iterchildren(*(f"{{*}}{name}" for name in _HIDING))
    ):
        if is_on(setting):
            found.add(kind(setting))
        else:
            found.discard(kind(setting))
    return found


def remove_unseen(part: Element, styles: Styles) -> None:
    """Take out what is deleted, struck out or hidden, and the prompts in boxes that nobody has filled."""
    etree.strip_elements(part, *_INVISIBLE, with_tail=False)
    for run in [run for run in part.iter("{*}r") if styles.hides(run)]:
        run.clear()
    prompts = [box for box in part.iter("{*}sdt") if is_on(box.find("{*}sdtPr/{*}showingPlcHdr"))]
    for box in prompts:
        for words in box.iter("{*}t"):
            words.text = ""


def is_on(setting: Element | None) -> bool:
    return setting is not None and attribute(setting) not in ("0", "false", "off")


def kind(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str:
    """An attribute, in whichever of Word's namespaces."""
    if element is None:
        return ""
    return next((str(value) for key, value in element.items() if str(key).endswith("}" + name)), "")


def children(parent: Element, *kinds: str) -> Iterator[Element]:
    """The nearest elements of these kinds, through any content controls and the like around them."""
    for element in parent.iterchildren("{*}*"):
        if kind(element) in kinds:
            yield element
        elif kind(element) not in ("t", "rPr", "pPr"):
            yield from children(element, *kinds)


def text(element: Element) -> str:
    """That of a paragraph, without its text boxes."""
    name = kind(element)
    if name == "t":
        return element.text or ""
    if name in ("pPr", "rPr", "txbxContent"):
        return ""
    return _CHARACTERS.get(name) or "".join(map(text, element.iterchildren("{*}*")))
