"""Compares export and report with those of llvm-cov 22.

As a program, it takes a folder of raw profiles and the binaries that wrote them."""

import itertools
import json
import re
import sys
import tempfile

from support.command import profvet
from toolchain import llvm

TABLE = ("report", "-show-instantiation-summary", "-show-mcdc-summary")
LCOV = ("export", "-format=lcov")
JSON = ("export",)


def with_colour_on_each_word(run):
    return re.sub(r"\S+", rf"<{run[1]}>\g<0>", run[2])


def pieces_of(report):
    """The two differ in the digits of JSON's percentages, and in how often they repeat a colour. llvm-cov also cuts
    lcov's branch counts to 32 bits, which shows when threads have raced a count below zero."""
    if not report.startswith("{"):
        report = re.sub(r"(?m)^(BRDA:.*,)(\d{10,})$", lambda arm: f"{arm[1]}{int(arm[2]) % 2**32}", report)
        return re.sub(r"\x1b\[0;(\d+)m(.*?)\x1b\[0m", with_colour_on_each_word, report).splitlines()
    return json.dumps(json.loads(report, parse_float=lambda digits: round(float(digits), 6))).split("]")


def assert_same_report(command, their_profile, our_profile, *args):
    """Returns what profvet wrote to standard error."""
    theirs = llvm(22, "llvm-cov", *command, f"-instr-profile={their_profile}", *args).stdout
    ours = profvet(*command, f"-instr-profile={our_profile}", *args)
    assert theirs
    for number, (our_piece, their_piece) in enumerate(itertools.zip_longest(*map(pieces_of, (ours.stdout, theirs)))):
        assert our_piece == their_piece, f"{command} {args}, piece {number}: {our_piece!r}, not {their_piece!r}"
    return ours.stderr


def assert_same_reports(their_profile, our_profile, *args):
    return "".join(assert_same_report(command, their_profile, our_profile, *args) for command in (LCOV, JSON, TABLE))


def main(profiles, *binaries):
    objects = [f"-object={binary}" for binary in binaries]
    with tempfile.TemporaryDirectory() as scratch:
        llvm(22, "llvm-profdata", "merge", profiles, "-o", f"{scratch}/theirs.profdata")
        assert_same_reports(f"{scratch}/theirs.profdata", profiles, *objects)
    print(profvet(*TABLE, f"-instr-profile={profiles}", *objects).stdout, end="")
    print(f"lcov, JSON and the table of {len(binaries)} binaries are those of llvm-cov 22")


if __name__ == "__main__":
    main(*sys.argv[1:])
