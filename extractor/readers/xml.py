"""XML from strangers."""

from lxml import etree

from extractor.errors import InputError


def parse_xml(data: bytes) -> etree._Element:
    """Resolves no entity, and fetches nothing."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(
            "The file's XML is damaged or cut short at line %(line)s. Download or save it again.",
            line=error.lineno or 1,
        ) from None
