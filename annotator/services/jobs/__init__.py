"""Background work: starting, running and cancelling jobs, and sharing a long one among workers."""
