"""The terms on which a gold set is published, and how the Hugging Face Hub names them."""

import re
from dataclasses import dataclass

USUAL_LICENCES = {
    "CC BY 4.0": "cc-by-4.0",
    "CC BY-SA 4.0": "cc-by-sa-4.0",
    "CC BY-NC 4.0": "cc-by-nc-4.0",
    "CC BY-NC-SA 4.0": "cc-by-nc-sa-4.0",
    "CC BY-ND 4.0": "cc-by-nd-4.0",
    "CC BY-NC-ND 4.0": "cc-by-nc-nd-4.0",
    "CC0 1.0": "cc0-1.0",
    "ODC-By": "odc-by",
    "ODbL": "odbl",
    "CDLA-Permissive-2.0": "cdla-permissive-2.0",
    "Apache 2.0": "apache-2.0",
    "MIT": "mit",
}
"""Each one's name, and the Hub's identifier for it."""


@dataclass(frozen=True)
class Terms:
    licence: str = ""
    licence_url: str = ""
    citation: str = ""

    def for_hub(self) -> dict[str, str]:
        """Keys of a card's front matter. The Hub refuses an identifier that it does not know, but takes `other`."""
        if not self.licence:
            return {}
        slug = re.sub(r"[^a-z0-9.]+", "-", self.licence.casefold()).strip("-.")
        # Words in another script may narrow a licence, and the slug has lost them.
        if self.licence.isascii() and slug in USUAL_LICENCES.values():
            return {"license": slug}
        named = {"license": "other", "license_name": (self.licence.isascii() and slug) or "custom"}
        return named | {"license_link": self.licence_url} if self.licence_url else named
