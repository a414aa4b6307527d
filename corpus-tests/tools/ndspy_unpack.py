"""Unpacks ROM into FOLDER with ndspy, each `.carc` as a folder: the peer of `cartwheel extract`."""

import sys
from pathlib import Path
from typing import Any

from ndspy_containers import lz10, named_files, narc, rom


def unpack(container: Any, folder: Path) -> None:
    for name, file_id in named_files(container.filenames):
        path, data = folder / name, container.files[file_id]
        if name.endswith(".carc"):
            unpack(narc.NARC(lz10.decompress(data)), path)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


if __name__ == "__main__":
    unpack(rom.NintendoDSRom(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2]))
