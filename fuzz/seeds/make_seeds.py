"""Usage: make_seeds.py PROFVET PROFVET_GENERATE. Remakes corpus/commands, names, twins and generated."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

HERE = Path(__file__).resolve().parent
CORPUS = HERE.parents[1] / "corpus"
SEPARATOR = b"\n=NEXT=\n"
GENERATED_OF_A_FORMAT = 12


def tar_of(members: dict[str, bytes]) -> bytes:
    """A name that ends with @ is a link to its content, and one that ends with % has a hole at its end."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            if name.endswith("@"):
                entry.type, entry.linkname, entry.size = tarfile.SYMTYPE, content.decode(), 0
            if name.endswith("%"):
                entry.pax_headers = {"GNU.sparse.size": str(len(content) + 64), "GNU.sparse.map": f"0,{len(content)}"}
            archive.addfile(entry, io.BytesIO(content))
        size = packed.tell()
    return packed.getvalue()[: size + 2 * tarfile.BLOCKSIZE]


def zip_of(members: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def zstd_of(content: bytes) -> bytes:
    """One frame with one block that is stored as it is, so that a mutation changes just what it hits."""
    magic, one_segment, last_block = b"\x28\xb5\x2f\xfd", b"\xa0", 1
    block_header = (len(content) << 3 | last_block).to_bytes(3, "little")
    return magic + one_segment + len(content).to_bytes(4, "little") + block_header + content


ARCHIVES = {"tar": tar_of, "zip": zip_of}
FILTERS: dict[str, Callable[[bytes], bytes]] = {
    "gz": lambda content: gzip.compress(content, mtime=0),
    "xz": lambda content: lzma.compress(content, preset=0),
    "zst": zstd_of,
    "bz2": lambda content: bz2.compress(content, 1),
    "cut": lambda content: content[: len(content) * 7 // 8],
    "long": lambda content: content + b"#" * 2**20,
    "twice": lambda content: content * 2,
    "padded": lambda content: content + bytes(8),
    "damaged": lambda content: content[:-24] + b"\xff" * 24,
}


def content_of(recipe: str) -> bytes:
    if recipe.startswith(":"):
        return codecs.decode(recipe[1:], "unicode_escape").encode()
    call = re.fullmatch(r"(\w+)\((.*)\)", recipe)
    if not call:
        return (CORPUS / recipe).read_bytes()
    kind, inner = call.groups()
    return FILTERS[kind](content_of(inner)) if kind in FILTERS else ARCHIVES[kind](files_of(inner.split("+")))


def files_of(recipes: list[str]) -> dict[str, bytes]:
    return {paths: content_of(recipe) for paths, _, recipe in (each.partition("=") for each in recipes)}


def command_rows() -> Iterator[tuple[str, int, str]]:
    """The name, the exit code and the rest of each line."""
    for line in (HERE / "commands.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            name, exit_code, rest = line.split(maxsplit=2)
            yield name, int(exit_code), rest


def command_seeds() -> Iterator[tuple[str, bytes]]:
    for name, _, rest in command_rows():
        command, _, recipes = rest.partition(" | ")
        files = files_of(recipes.split())
        lines = ["#!" + shlex.split(command)[0], *shlex.split(command)[1:]]
        lines += ["<" + paths.replace(",", " ") for paths in files]
        yield name, SEPARATOR.join(["\n".join(lines).encode(), *files.values()])


def name_seeds() -> Iterator[tuple[str, bytes]]:
    """Each symbol as a function that moves to another file, and as one that gets a suffix or another crate's hash."""
    for path in sorted((CORPUS / "symbols").iterdir()):
        symbol = path.read_bytes()
        record = b":ir\n%s.c;%s\n77\n2\n90\n4\n\n%s\n123456789012\n3\n5\n6\n7\n"
        moved = [record % (b"old", symbol, b"before"), record % (b"new", symbol, b"after")]
        yield f"{path.name}-moved", SEPARATOR.join([*moved, b"(old|new).*_[RZ]"])
        body = b"%s:60:1\n 1: 20 %s:20\n 2: %s:40\n  1: 40\n"
        other = symbol.replace(b"0123", b"4567") + b".llvm.9"
        yield (
            f"{path.name}-sampled",
            SEPARATOR.join([body % (symbol, b"g", symbol), body % (other, b"g", other), b"*/?*"]),
        )


def two_functions(name: str = "f", func_hash: int = 7, counters: int = 2, bitmap: int = 1, **sites: int) -> str:
    """As instrumentation text. `sites` has the first function's number of sites, for a kind that has not one."""
    lines = [":ir", name, func_hash, counters, *range(1, counters + 1), f"${bitmap}", *["0x1"] * bitmap]
    values = {"calls": "g:3", "sizes": "8:2"}
    kinds = [(number, kind) for number, kind in enumerate(values) if sites.get(kind, 1)]
    lines.append(len(kinds))
    for number, kind in kinds:
        lines += [number, sites.get(kind, 1), *[1, values[kind]] * sites.get(kind, 1)]
    return "\n".join(map(str, [*lines, "", "g", 9, 1, 5, ""]))


def twin_seeds(profvet: str) -> Iterator[tuple[str, bytes]]:
    """Two small raw files that differ in one thing, in both orders."""

    def raw(text: str, *options: str) -> bytes:
        argv = [profvet, "convert", "-", "--to=raw", "--llvm=22", "--plain-names", *options, "-o", "-"]
        return subprocess.run(argv, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout

    first = raw(two_functions())
    twins = {
        "name": raw(two_functions(name="h")),
        "hash": raw(two_functions(func_hash=8)),
        "counters": raw(two_functions(counters=3)),
        "bitmap": raw(two_functions(bitmap=2)),
        "calls": raw(two_functions(calls=2)),
        "no-sizes": raw(two_functions(sizes=0)),
        "flags": raw(two_functions().replace(":ir", ":ir\n:entry_first")),
        "width": raw(two_functions(), "--pointer-bits=32"),
        "order": raw(two_functions(), "--byte-order=big"),
    }
    for name, twin in twins.items():
        yield f"{name}-first", twin + SEPARATOR + first
        yield f"{name}-second", first + SEPARATOR + twin


def generate_seeds(generator: str) -> None:
    """They have what compilers seldom write, such as odd names, deep stacks and uniform counters."""
    shutil.rmtree(CORPUS / "generated", ignore_errors=True)
    (CORPUS / "generated").mkdir()
    targets = subprocess.run([generator, "--list"], stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    for kind, versions in groupby(targets, lambda target: target.rpartition("-")[0]):
        count = math.ceil(GENERATED_OF_A_FORMAT / len([*versions]))
        subprocess.run([generator, "--out", CORPUS / "generated" / kind, "--count", str(count), kind], check=True)


def main() -> None:
    generate_seeds(sys.argv[2])
    for folder, seeds in (("commands", command_seeds()), ("names", name_seeds()), ("twins", twin_seeds(sys.argv[1]))):
        shutil.rmtree(CORPUS / folder, ignore_errors=True)
        (CORPUS / folder).mkdir()
        for name, content in seeds:
            (CORPUS / folder / name).write_bytes(content)


if __name__ == "__main__":
    main()
