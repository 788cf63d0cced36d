"""How much a file may hold. Each limit is well above what users bring; docs/formats.md lists them."""

MEGABYTE = 2**20
MAX_FILE_BYTES = 2048 * MEGABYTE
