"""What one request, and all of them together, may ask of the server. `samesay.text` limits each text."""

MAX_BODY_BYTES = 16_000_000
MAX_BODY_SECONDS = 120
MAX_HEADER_BYTES = 65_536
MAX_JSON_VALUES = 500_000
MAX_JSON_CONTAINERS = 150_000
MAX_TEXTS = 100_000
MAX_VECTORS = 2_048
MAX_REQUEST_CHARACTERS = 16_000_000
"""Counts a query once for each text that it is scored against."""
MAX_TOKENIZED_CHARACTERS = 500_000
MAX_HITS = 300_000
"""Hits of a search, or nearest examples of a classification, in one answer."""
MAX_ECHOED_CHARACTERS = 100_000_000
"""In the texts, records and labels of those hits."""

QUEUE_REQUESTS = 512
QUEUE_BYTES = 128_000_000

MAX_UNPACKED_BYTES = 64_000_000
MAX_FILE_CELLS = 5_000_000
KEPT_FILES = 8
KEPT_FILE_SECONDS = 30 * 60
