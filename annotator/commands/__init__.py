"""One module a `youin` command, each with `configure(parser)` and `run(args)`."""
