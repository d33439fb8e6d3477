"""Each remedy that is a profvet command clears its finding. The rules' own text says which cases there must be."""

import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
from support.command import CORPUS, FIELD, ROOT, profvet, words_of, write
from support.coverage import on_line
from support.instr import counters_of
from support.mapping import Unit
from support.raw_module import Module
from support.reports import only

CORRELATE = ROOT / "tests" / "data" / "correlate"
COMMANDS = "check|convert|merge|repair|diff|show|overlap|order|explain"
RAW = FIELD / "tally-v10.profraw"
# It is a command, but shows the cause and changes nothing.
ONLY_INFORMS = {("low-overlap", "diff")}


class Case(NamedTuple):
    rule: str
    content: Callable[[], bytes]  # of the file `in`
    remedy: str  # it may write `out`
    fires: str = "check in"


def text(content):
    return content.encode


def file(path, change=lambda content: content):
    return lambda: change(path.read_bytes())


def indexed(content, old, new):
    """The indexed form of a text profile, with the last such 64-bit number changed."""

    def make():
        whole = profvet("convert", "-", "--to", "indexed", "-o", "-", stdin=content, binary=True).stdout
        before, found, after = whole.rpartition(old.to_bytes(8, "little"))
        assert found
        return before + new.to_bytes(8, "little") + after

    return make


def one_site(kind, *values):
    return f":ir\nf\n1\n1\n9\n1\n{kind}\n1\n{len(values)}\n" + "".join(f"{value}\n" for value in values)


def padded_module():
    return bytes(Module(gaps={"counters": 7, "names": 3}))


TO_TEXT = "convert in --to text -o out"
TO_INDEXED = "convert in --to indexed -o out"
REPAIR = "repair in -o out"
REPORT = "report --empty-profile in"
DEBUG_INFO = file(CORRELATE / "debug-info.profraw")
CASES = [
    Case("byte-order-mark", file(FIELD / "instr-bom.proftext"), TO_TEXT),
    Case("byte-order-mark", file(FIELD / "sample-bom.prof"), TO_TEXT),
    Case("summary-mismatch", indexed(":ir\nf\n1\n1\n777\n", 777, 778), TO_INDEXED),
    Case("duplicate-record", text("f\n1\n1\n2\nf\n1\n1\n3\n"), TO_INDEXED),
    Case("duplicate-record", text("f:4:1\n 1: 4\nf:4:1\n 1: 4\n"), TO_TEXT),
    Case("duplicate-record", file(CORPUS / "gcov/alias.afdo"), "convert in --to gcov -o out"),
    Case("duplicate-value", text(one_site(0, "f:7", "g:3", "f:1")), TO_INDEXED),
    Case("duplicate-value", text(one_site(0, *(f"f{i % 39}:2" for i in range(40)))), TO_TEXT),
    Case("duplicate-value", text(one_site(1, "8:7", "8:1")), TO_INDEXED),
    Case("duplicate-value", text("f:4:1\n 1: 4 g:1 g:3\n"), TO_TEXT),
    Case("missing-value-data", file(FIELD / "continuous-value-sites.profraw"), "merge in -o out"),
    Case("needs-binary", DEBUG_INFO, "check in --debug-info debug-info.elf"),
    Case("needs-binary", DEBUG_INFO, "check in --correlate debug-info --debug-file-directory ."),
    Case("needs-binary", file(CORRELATE / "binary.profraw"), "check in --binary-file binary.elf"),
    Case(
        "needs-profiled-binary",
        file(CORPUS / "memprof-raw/v5.memprofraw"),
        "merge in --profiled-binary heap.debug -o out",
        "merge in -o out",
    ),
    Case("llvm-release", file(RAW), "convert in --to raw --llvm 14 -o out", "check in --llvm 14"),
    Case(
        "would-lose-data",
        file(CORPUS / "raw/v10-mcdc.profraw"),
        f"{TO_INDEXED} --llvm 14 --allow-loss",
        f"{TO_INDEXED} --llvm 14",
    ),
    Case(
        "hash-meaning",
        text("".join(f"{name}\n198725635536772385\n1\n5\n" for name in ("main", "f", "g"))),
        f"{TO_INDEXED} --llvm 22",
        TO_INDEXED,
    ),
    Case(
        "cannot-write",
        text(":ir\nf\n1\n1\n1\ng\n1\n1\n1\n"),
        "merge --text in -r hash-sign --no-function # -o out",
        "merge --text in -r hash-sign -o out",
    ),
    Case("nothing-to-salvage", file(RAW, lambda content: content[:-24]), f"{REPAIR} --like whole", REPAIR),
    Case("too-many-bad", text(""), "merge in whole --max-bad 1 -o out", "merge in whole --max-bad 0 -o out"),
    Case("other-layout", file(FIELD / "tally-v8.profraw"), "merge in whole -o out", "merge --raw in whole -o out"),
    Case("trailing-data", file(RAW, lambda content: content + b"done\n"), REPAIR),
    Case("trailing-data", file(RAW, lambda content: content + b"\xff" * 512), REPAIR),
    Case("section-padding", padded_module, REPAIR),
    Case("section-padding", padded_module, "merge in --salvage -o out"),
    Case("runtime-mismatch", lambda: bytes(Module(8, compiler=10)), REPAIR),
    Case("leading-data", file(RAW, lambda content: b"Booting...\n" + content), REPAIR),
    Case("sent-as-text", file(RAW, lambda content: content.hex().encode()), REPAIR),
    Case("sent-as-text", file(RAW, lambda content: content.replace(b"\n", b"\r\n")), REPAIR),
    Case("unfinished-file", file(FIELD / "merge-killed.profdata"), REPAIR),
    Case("wrong-version", file(FIELD / "gcov-v2-old-strings.afdo"), REPAIR),
    Case(
        "unknown-format",
        text("Running main()\n"),
        "check . --exclude in --exclude hash-sign --exclude *.elf --exclude *.debug",
    ),
    Case("trailing-space", text("f\n1 \n1\n5\t\n"), TO_TEXT),
    Case("bad-mapping", lambda: bytes(Unit({"f": on_line(1), "g": b"\0"})), f"{REPORT} --max-bad 1"),
    Case(
        "unknown-source",
        lambda: bytes(Unit()),
        f"{REPORT} /elsewhere/a.c --path-equivalence /project,/elsewhere",
        f"{REPORT} /elsewhere/a.c",
    ),
]


def advice(remedy):
    """The commands and options of profvet that a remedy names."""
    commands = re.findall(rf"\b(?:profvet ({COMMANDS})\b|({COMMANDS}) (?:--|command))", remedy)
    options = re.findall(r"(?<!nm )(?<!-Wl,)(?<![\w-])--[a-z-]+", remedy)
    return {prefixed or bare for prefixed, bare in commands} | set(options)


def test_every_advised_command_and_option_has_a_case():
    rules = json.loads(profvet("rules", "--format", "json").stdout)["rules"]
    advised = {(rule["rule"], word) for rule in rules for word in advice(rule["remedy"])}
    # An option may also be advised away, so it counts if only the failing command has it.
    tried = {(case.rule, word) for case in CASES for word in case.remedy.split()}
    tried |= {(case.rule, word) for case in CASES for word in case.fires.split() if word.startswith("--")}
    assert advised - tried == ONLY_INFORMS
    assert {case.rule for case in CASES} <= {rule for rule, _ in advised}


def said(command, status):
    done = profvet(*command.split(), status=status)
    return done.stdout + done.stderr


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.rule)
def test_the_remedy_clears_the_finding(case):
    write("in", case.content())
    write("hash-sign", "g #g\n")
    shutil.copy(RAW, "whole")
    shutil.copy(CORRELATE / "binary.elf", ".")
    shutil.copy(CORRELATE / "debug-info.elf", ".")
    shutil.copy(CORPUS / "memprof-binaries/v5.debug", "heap.debug")
    build_id = DEBUG_INFO()[136:156].hex()
    write(f".build-id/{build_id[:2]}/{build_id[2:]}.debug", Path("debug-info.elf").read_bytes())

    assert f"[{case.rule}]" in said(case.fires, None)
    Path("out").unlink(missing_ok=True)
    after = said(case.remedy, 0)
    if case.remedy.split()[0] == case.fires.split()[0]:
        assert f"[{case.rule}]" not in after
    if "out" in case.remedy.split():
        options = case.fires.split()[2:] if case.fires.startswith("check") else []
        profvet("check", "--fail-on", "warning", "out", *options)


def test_the_command_in_a_release_finding_mends_the_file():
    shutil.copy(RAW, "it's here")
    _, *command = words_of(only("llvm-release", "it's here", "--llvm", 14).partition("to mend it: ")[2])
    profvet(*command)
    profvet("check", "--fail-on", "warning", "--llvm", 14, command[-1])
    assert counters_of(command[-1]) == counters_of(RAW)


def test_repeated_targets_add_up_but_unknown_ones_stay_apart():
    outside = "** External Symbol **"
    write("in", one_site(0, "f:7", f"{outside}:3", "f:1", f"{outside}:2"))
    assert profvet("convert", "in", "--to", "text").stdout.endswith(f"3\nf:8\n{outside}:3\n{outside}:2\n\n")
