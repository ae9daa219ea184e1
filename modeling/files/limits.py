"""What Situate refuses to read. Each limit is far above real use, and docs/formats.md lists them."""

MAX_UNPACKED_BYTES = 100 * 10**9
MAX_WORKBOOK_BYTES = 10**9  # unpacked; a workbook's text is held in memory
MAX_COMPRESSION_RATIO = 500  # text shrinks 3 to 30 times
RATIO_APPLIES_FROM_BYTES = 50 * 10**6
MAX_RECORD_CHARACTERS = 16_000_000  # a line, a table's row or a JSON record
MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_JSON_NESTING = 100
