"""Read one file, in a process of its own, and print what came of it."""

import json
import sys

from extractor.errors import InputError
from extractor.readers import Document, preview, read

outcome = {"sentences": 0, "company": "", "problems": []}
try:
    preview(sys.argv[1])
    for item in read(sys.argv[1]):
        if isinstance(item, Document):
            outcome["sentences"] += len(item.sentences)
            outcome["company"] = item.company
        else:
            outcome["problems"].append(str(item.error))
except InputError as error:
    outcome["problems"].append(str(error))
print(json.dumps(outcome))
