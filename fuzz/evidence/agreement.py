#!/usr/bin/env python3
"""Shows that profvet and llvm-profdata 22 read generated profiles alike.

Both run `merge --text` on each profile that passes `profvet check --llvm 22`. Exits with 1 if the texts differ."""

import sys
import tempfile
from pathlib import Path

from tools import FORMATS, Tools, argument_parser, keep

# profvet starts with this comment where LLVM would not recognise its own text.
EXTRA_COMMENT = b"# Front-end profile\n"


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


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=100, help="profiles of each format's versions (default: 100)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    tools = Tools(args.build, 22)
    all_compared = all_different = 0
    for name in FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            paths = tools.passing(name, tools.generate(name, args.count, args.seed, Path(folder)))
            different = 0
            for path in paths:
                ours, theirs = tools.read_with_profvet(name, path), tools.read_with_llvm(name, path)
                same = ours.text.removeprefix(EXTRA_COMMENT) == without_repeated_vtables(theirs.text)
                if ours.status or theirs.status or not same:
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
