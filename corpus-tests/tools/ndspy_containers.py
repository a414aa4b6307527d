"""Reads and writes DS containers with ndspy, for comparison with Cartwheel.

`list KIND FILE` prints each member of a `rom` or a `carc` as its path and bytes in hex.
`build PAYLOAD ROM` writes a ROM that holds PAYLOAD as its program, an overlay and a member.
"""

import struct
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

# Imported this way because ndspy has no type annotations.
code, code_compression, fnt, lz10, narc, rom = (
    import_module(f"ndspy.{name}")
    for name in ("code", "codeCompression", "fnt", "lz10", "narc", "rom")
)

LOAD_ADDRESS = 0x02000000
PLAIN_START = 0x4000
PARAMETERS_OFFSET = 0x800
PARAMETERS_MARK = bytes.fromhex("2106C0DE DEC00621")


def named_files(folder: Any, prefix: str = "") -> Iterator[tuple[str, int]]:
    for file_id, name in enumerate(folder.files, folder.firstID):
        yield prefix + name, file_id
    for name, child in folder.folders:
        yield from named_files(child, f"{prefix}{name}/")


def list_members(kind: str, path: str) -> None:
    data = Path(path).read_bytes()
    container = rom.NintendoDSRom(data) if kind == "rom" else narc.NARC(lz10.decompress(data))
    for name, file_id in sorted(named_files(container.filenames)):
        print(name, bytes(container.files[file_id]).hex())


def packed_program(payload: bytes) -> bytes:
    packed = bytearray(code_compression.compress(bytes(PLAIN_START) + payload, True))
    end = LOAD_ADDRESS + len(packed)
    struct.pack_into("<II8s", packed, PARAMETERS_OFFSET, end, 0, PARAMETERS_MARK)
    return bytes(packed)


def build(payload_path: str, rom_path: str) -> None:
    payload = Path(payload_path).read_bytes()
    archive = narc.NARC.fromFilesAndNames([payload])
    overlay = code.Overlay(payload, LOAD_ADDRESS, len(payload), 0, 0, 0, 0, 0, 0)
    cartridge = rom.NintendoDSRom()
    cartridge.arm9 = packed_program(payload)
    cartridge.arm9RamAddress = LOAD_ADDRESS
    cartridge.files = [overlay.save(compress=True), lz10.compress(archive.save())]
    cartridge.arm9OverlayTable = code.saveOverlayTable({3: overlay})
    data = fnt.Folder(files=["a.carc"], firstID=1)
    cartridge.filenames = fnt.Folder(folders=[("data", data)], firstID=1)
    cartridge.saveToFile(rom_path)


if __name__ == "__main__":
    command, first, second = sys.argv[1:]
    {"list": list_members, "build": build}[command](first, second)
