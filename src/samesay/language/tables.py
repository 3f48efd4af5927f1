"""The word tables that `recipes/language` builds. Each is read when first needed."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any


def table_path(name: str) -> Path:
    return Path(__file__).with_name("data") / f"{name}.json.gz"


@cache
def read_table(name: str) -> dict[str, Any]:
    return json.loads(gzip.decompress(table_path(name).read_bytes()))
