"""Run slow or risky work in a child process, at low priority, while its caller waits.

The caller's interpreter stays free, and work that kills its process, as a bad file can, fails alone. Celery will not
do: these callers need their reply at once, also when no worker runs. Nor will `ProcessPoolExecutor`, in which one
death fails every task, and none can be stopped or stream its results.
"""

from annotator.runtime.offload.pool import Busy, Died, Failed, Pool

__all__ = ["Busy", "Died", "Failed", "Pool"]
