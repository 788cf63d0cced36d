"""XML from strangers."""

from lxml import etree

from extractor.errors import InputError

_RESOURCE_LIMIT = 114  # libxml2's code for it.


def parse_xml(data: bytes) -> etree._Element:
    """Resolves no entity, and fetches nothing."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if error.code == _RESOURCE_LIMIT:  # type: ignore[attr-defined]
            raise InputError(
                "The file's XML lies too deep, or has over 10 MB of text in one place. Split the document."
            ) from None
        raise InputError(
            "The file's XML is damaged or cut short at line %(line)s. Download or save it again.",
            line=error.lineno or 1,
        ) from None
