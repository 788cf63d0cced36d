"""XML from strangers."""

from collections.abc import Iterable, Iterator

from lxml import etree

from extractor.errors import InputError

_RESOURCE_LIMIT = 114  # libxml2's code for it.


def parse_xml(data: bytes) -> etree._Element:
    """Resolves no entity, and fetches nothing."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise _as_input_error(error) from None


def stream_xml(blocks: Iterable[bytes], *names: str) -> Iterator[etree._Element]:
    """As safe as parse_xml. Gives each element of these names, and forgets it when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    parser = etree.XMLPullParser(tag=tags, resolve_entities=False, no_network=True, remove_comments=True)
    try:
        for block in blocks:
            parser.feed(block)
            for _, element in parser.read_events():
                assert isinstance(element, etree._Element)
                yield element
                element.clear()
                while element.getprevious() is not None and (parent := element.getparent()) is not None:
                    del parent[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _as_input_error(error) from None


def _as_input_error(error: etree.XMLSyntaxError) -> InputError:
    if error.code == _RESOURCE_LIMIT:  # type: ignore[attr-defined]
        return InputError(
            "The file's XML lies too deep, or has over 10 MB of text in one place. Split the document."
        )
    return InputError(
        "The file's XML is damaged or cut short at line %(line)s. Download or save it again.",
        line=error.lineno or 1,
    )
