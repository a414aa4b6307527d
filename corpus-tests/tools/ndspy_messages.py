"""Prints the texts that ndspy reads from each BMG file, as one line of JSON for each."""

import json
import sys
from importlib import import_module
from typing import Any

# Imported this way because ndspy has no type annotations.
bmg = import_module("ndspy.bmg")


def text_of(part: Any) -> str:
    if isinstance(part, str):
        return part.replace("{", "{{")
    return f"{{{part.type:02x}:{bytes(part.data).hex()}}}"


if __name__ == "__main__":
    for path in sys.argv[1:]:
        texts = [
            None if message.isNull else "".join(map(text_of, message.stringParts))
            for message in bmg.BMG.fromFile(path).messages
        ]
        print(json.dumps(texts))
