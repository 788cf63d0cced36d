"""One pool for each kind of work, so that none waits behind another kind."""

from annotator.runtime.offload.pool import Pool

downloads = Pool(8)
explanations = Pool(1)
trials = Pool(2)
readers = Pool(2, uses_django=False)
