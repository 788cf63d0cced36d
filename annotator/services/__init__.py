"""What the app does, one package a feature. Pages, the API, commands and jobs all call these.

A package imports only those before it, in the order of docs/architecture.md.
"""
