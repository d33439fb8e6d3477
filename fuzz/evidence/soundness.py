#!/usr/bin/env python3
"""Shows that a file which passes `profvet check --llvm N` is one that llvm-profdata N reads without complaint.

Damages real and generated profiles of every format, and gives llvm-profdata each mutant that passes. Exits with 1 if it
refuses one, warns, crashes or runs out of time or memory. Coverage mappings go to llvm-cov, of which `--llvm` promises
nothing, so its crashes are only listed."""

import sys
import tempfile
from pathlib import Path

from mutants import make_mutants
from tools import FORMATS, Tools, argument_parser, keep


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=3000, help="mutants of each format (default: 3000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--llvm", type=int, default=22, metavar="N")
    parser.add_argument("formats", nargs="*", default=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    args = parser.parse_args()
    tools = Tools(args.build, args.llvm)
    all_passed = all_refused = 0
    for name in args.formats:
        with tempfile.TemporaryDirectory() as folder:
            passed = tools.passing(name, make_mutants(tools, name, args.count, args.seed, Path(folder)))
            refused = 0
            for path in passed:
                reading = tools.read_with_llvm(name, path)
                if name == "mapping" and reading.status < 0:
                    print(f"  {path.name}: llvm-cov was ended by signal {-reading.status}")
                    keep(path, args.keep)
                elif reading.status != 0 or reading.complaint:
                    refused += 1
                    print(f"  {path.name}: status {reading.status}: {reading.complaint[:200]!r}")
                    keep(path, args.keep)
        print(f"{name}: {args.count} mutants, {len(passed)} pass, {refused} of those refused", flush=True)
        all_passed += len(passed)
        all_refused += refused
    print(f"all: {args.count * len(args.formats)} mutants, {all_passed} pass, {all_refused} of those refused")
    return int(all_refused > 0 or all_passed == 0)


if __name__ == "__main__":
    sys.exit(main())
