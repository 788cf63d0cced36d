"""Which files of a folder or a zip are worth reading, and which belong together as one filing."""

import re

_TDNET = re.compile(
    r"(.*?)(?:XBRLData/|(?:Summary|Attachment)/(?=[^/]*(?:tse-|qualitative|manifest|index\.txt))|(?<![^/])(?=tse-[^/]*$))"
)
_EDINET = re.compile(r"(.*?)(?:XBRL/)?(?:PublicDoc|AuditDoc)/")
_CLUTTER = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX/|(?:Thumbs\.db|desktop\.ini|XbrlSearchDlInfo\.csv)$)|XBRL_TO_CSV/jpaud",
    re.IGNORECASE,
)


def is_clutter(name: str) -> bool:
    """Hidden files, lock files, and what EDINET packs beside a filing."""
    return bool(_CLUTTER.search(name))


def package_of(name: str) -> tuple[str, str] | None:
    """The publisher ("tdnet" or "edinet") and the folder of the package that a file is part of."""
    if name.lower().endswith((".pdf", ".zip")):
        return None
    for publisher, pattern in (("tdnet", _TDNET), ("edinet", _EDINET)):
        if match := pattern.match(name):
            return publisher, match[1]
    return None


def is_needed(name: str, publisher: str) -> bool:
    """Whether a part of a package has text or names the filer. The rest are schemas, pictures and audits."""
    if publisher == "tdnet":
        return name.endswith(".htm")
    return name.endswith(".xbrl") and "AuditDoc/" not in name


def is_support(name: str) -> bool:
    """Whether a file of an unpacked package is any but the one that holds its narrative."""
    package = package_of(name)
    return package is not None and (not is_needed(name, package[0]) or name.endswith("ixbrl.htm"))
