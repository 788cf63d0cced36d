"""Write a workbook of one column, in a process of its own, and print why it was refused, or null."""

import io
import itertools
import json
import sys

from extractor.errors import InputError
from extractor.exports import write_xlsx

rows, characters = map(int, sys.argv[1:])
try:
    write_xlsx({"rows": (["text"], itertools.repeat(["あ" * characters], rows))}, io.BytesIO())
except InputError as error:
    print(json.dumps(str(error)))
else:
    print("null")
