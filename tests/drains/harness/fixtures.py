"""Write results as JSON with one object a line, which keeps them small and their diffs readable."""

from __future__ import annotations

import json
from pathlib import Path

from api import Json


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def write(path: Path, document: Json, long_list: str) -> None:
    """Each entry of the field `long_list` gets a line of its own."""
    fields = []
    for name, value in document.items():
        text = compact(value)
        if name == long_list:
            text = "[\n" + ",\n".join(compact(entry) for entry in value) + "\n]"
        fields.append(f"{compact(name)}:{text}")
    path.write_text("{" + ",".join(fields) + "}\n")
