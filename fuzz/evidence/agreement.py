#!/usr/bin/env python3
"""Shows that profvet and LLVM 22 read valid files alike.

Both turn each generated profile that passes `profvet check --llvm 22` into text. For the formats that need a binary,
the mutants that pass stand in. Exits with 1 if the texts differ."""

import re
import sys
import tempfile
from pathlib import Path

from mutants import make_mutants
from tools import FORMATS, NOT_GENERATED, Tools, argument_parser, keep

# profvet starts with this comment where LLVM would not recognise its own text.
EXTRA_COMMENT = b"# Front-end profile\n"
# Before version 4 these are computed from each stack's first site, and the tools take the records in other orders.
FROM_FIRST_SITES = re.compile(rb"(?m)^#   (Total cold contexts|Maximum).*\n")
MUTANTS_FOR_A_PROFILE = 10


def without_repeated_vtables(text: bytes) -> bytes:
    """LLVM prints a location's vtable counts twice if it has both a line and an inlined callee."""
    kept: list[bytes] = []
    open_bodies: list[set[bytes]] = []
    for line in text.splitlines(keepends=True):
        depth = len(line) - len(line.lstrip(b" "))
        open_bodies = [*open_bodies, set[bytes]()][: depth + 1]
        if b": vtables " not in line or line not in open_bodies[-1]:
            kept.append(line)
        open_bodies[-1].add(line)
    return b"".join(kept)


def in_one_order(listing: bytes) -> list[list[bytes]]:
    """The order of a memory profile's records means nothing, and nor does that of their sites."""
    records = re.split(rb"(?m)^(?=  - GUID:|DataAccessProfiles:|\.\.\.$)", listing)
    return sorted(sorted(re.split(rb"(?m)^(?=      - Callstack:|      - Frames:|    CallSites:)", r)) for r in records)


def are_same(format_name: str, path: Path, ours: bytes, theirs: bytes) -> bool:
    if format_name in ("memprof-raw", "memprof-yaml"):
        return in_one_order(ours) == in_one_order(theirs)
    if path.name.startswith(("memprof-section-v2", "memprof-section-v3")):
        return FROM_FIRST_SITES.sub(b"", ours) == FROM_FIRST_SITES.sub(b"", theirs)
    if format_name == "mapping":  # llvm-cov cuts a branch's count to 32 bits
        return re.sub(rb"(?m)^(BRDA:.*,)(\d+)$", lambda arm: b"%s%d" % (arm[1], int(arm[2]) % 2**32), ours) == theirs
    return ours.removeprefix(EXTRA_COMMENT) == without_repeated_vtables(theirs)


def files_of(tools: Tools, format_name: str, count: int, seed: int, folder: Path) -> list[Path]:
    if format_name in NOT_GENERATED:
        return make_mutants(tools, format_name, MUTANTS_FOR_A_PROFILE * count, seed, folder)
    return tools.generate(format_name, count, seed, folder)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=100, help="profiles of each format's versions (default: 100)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("formats", nargs="*", default=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    args = parser.parse_args()
    tools = Tools(args.build, 22)
    all_compared = all_different = 0
    for name in args.formats:
        with tempfile.TemporaryDirectory() as folder:
            paths = tools.passing(name, files_of(tools, name, args.count, args.seed, Path(folder)))
            different = 0
            for path in paths:
                ours, theirs = tools.read_with_profvet(name, path), tools.read_with_llvm(name, path)
                if ours.status or theirs.status or not are_same(name, path, ours.text, theirs.text):
                    different += 1
                    print(f"  {path.name} differs {theirs.complaint}")
                    keep(path, args.keep)
        print(f"{name}: {len(paths)} profiles, {different} read differently", flush=True)
        all_compared += len(paths)
        all_different += different
    print(f"all: {all_compared} profiles, {all_different} read differently")
    return int(all_different > 0 or all_compared == 0)


if __name__ == "__main__":
    sys.exit(main())
