"""Every write, one module a workflow. Pages, the API, commands and tasks all call these."""
