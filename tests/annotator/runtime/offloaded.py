"""Work for real child processes."""

import itertools
import os
import time

from annotator.runtime.offload import Pool
from extractor.errors import InputError

pool = Pool(2, uses_django=False)


@pool.runs
def pid(wait_for=None):
    while wait_for and not wait_for.exists():
        time.sleep(0.01)
    return os.getpid()


@pool.runs
def fail(how):
    if how == "die":
        os._exit(9)
    raise InputError("Row %(row)s is bad.", row=3) if how == "input" else KeyError("極秘の文")


@pool.runs
def count_for_ever(progress):
    progress(0.5)
    yield os.getpid()
    yield from itertools.count()
