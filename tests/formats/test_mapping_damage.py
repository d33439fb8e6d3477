"""check BINARY names each fault of a coverage mapping, at its offset."""

import json
import struct

import pytest
from support.command import profvet, write
from support.mapping import (
    GAP,
    MAPPINGS,
    SKIPPED,
    ZERO,
    Unit,
    archive,
    branch,
    condition,
    counter,
    decision,
    difference,
    elf,
    expansion,
    file_table,
    mapping,
    numbers,
    region,
    total,
)

CODE = region(counter(0))
TABLE_AT = 64 + 16


def checked(content, status):
    (file,) = json.loads(profvet("check", write("in", bytes(content)), "--format", "json", status=status).stdout)[
        "files"
    ]
    return file


def fault_of(content):
    file = checked(content, 1)
    (finding,) = file["findings"]
    assert not file["valid"]
    return finding


def logic(count, *conditions):
    """One decision, with conditions side by side in it."""
    parts = (region(head, 0, 2 + 2 * i, 0, 3 + 2 * i) for i, head in enumerate(conditions))
    return mapping([CODE, region(decision(9, count), end=999), *parts])


def ladder(count):
    """Both arms of each condition lead to the next, which doubles the paths."""
    return logic(count, *(condition(i, *[i + 1 if i + 1 < count else None] * 2) for i in range(count)))


# The mapping, the offset of the fault in it, and words of the message.
BAD_MAPPINGS = {
    "no file": (numbers(0, 0), 0, "lies in no file"),
    "file index": (mapping([CODE], paths=[2]), 1, "refers to path 2, and the file table has only 2"),
    "no region": (mapping([]), 0, "no region in its own file"),
    "no region in the main file": (mapping([], [CODE]), 0, "no region in its own file"),
    "wide number": (mapping([region(counter(0), start=1 << 32)]), 6, "does not fit in 32 bits"),
    "expression index": (mapping([region(total(0))]), 4, "refers to expression 0, and the function has only 0"),
    "operand index": (mapping([CODE], expressions=[(ZERO, total(1))]), 4, "refers to expression 1"),
    "zero with an index": (mapping([region(branch(8, ZERO))]), 5, "kind zero has the index 2"),
    "two operators": (
        mapping([region(total(0)), region(difference(0))], expressions=[(1, 5)]),
        11,
        "both as a sum and as a difference",
    ),
    "own operand": (mapping([region(total(0))], expressions=[(1, total(0))]), 3, "form a cycle"),
    "expression cycle": (mapping([region(total(0))], expressions=[(total(1), 1), (1, total(0))]), 5, "form a cycle"),
    "cycle that nothing uses": (mapping([CODE], expressions=[(1, total(0))]), 3, "form a cycle"),
    "expanded ID": (mapping([region(expansion(1))]), 4, "expands file ID 1, and the function has only 1"),
    "own expansion": (mapping([region(expansion(0))]), 4, "expanded within itself"),
    "expansion cycle": (mapping([CODE], [region(expansion(2))], [region(expansion(1))]), 18, "expanded within itself"),
    "expanded twice": (mapping([region(expansion(1))] * 2, [CODE]), 10, "expanded a second time"),
    "kind 1": (mapping([region(8)]), 4, "of kind 1"),
    "kind 7": (mapping([region(56)]), 4, "of kind 7"),
    "end before start": (mapping([region(counter(0), start=10)]), 5, "starts at column 10 and ends at 9"),
    "line overflow": (mapping([region(counter(0), lines_on=2**32 - 1, spanned=1)]), 5, "ends past line"),
    "skipped gap": (mapping([region(SKIPPED, end=GAP + 9)]), 5, "also marked as a gap"),
    "no conditions": (logic(0), 11, "has 0 conditions"),
    "too many conditions": (logic(40000), 11, "has 40000 conditions"),
    "no ID": (logic(1, condition(None, None, None)), 20, "has no ID"),
    "ID twice": (logic(2, condition(0, 1, None), condition(0, None, None)), 27, "has that ID already"),
    "high ID": (logic(2, condition(0, 1, None), condition(2, None, None)), 27, "too few conditions for it"),
    "next ID": (logic(2, condition(0, 1, 2), condition(1, None, None)), 17, "leads to condition 2"),
    "unreachable": (logic(2, condition(0, None, None), condition(1, None, None)), 27, "never evaluates it"),
    "back to the start": (logic(2, condition(0, 1, None), condition(1, 0, None)), 9, "form a cycle"),
    "condition cycle": (
        logic(3, condition(0, 1, None), condition(1, 2, None), condition(2, None, 1)),
        9,
        "form a cycle",
    ),
    "too many vectors": (ladder(31), 9, "2^31 test vectors"),
}


def start_of_mapping(unit):
    return 64 + len(unit.sections()["__llvm_covmap"]) + 28


@pytest.mark.parametrize("name", BAD_MAPPINGS)
def test_a_bad_mapping(name):
    content, offset, words = BAD_MAPPINGS[name]
    unit = Unit({"f": content})
    finding = fault_of(unit)
    assert (finding["rule"], finding["function"]) == ("bad-mapping", "f")
    assert words in finding["message"]
    assert finding["offset"] == start_of_mapping(unit) + offset


SOUND_MAPPINGS = {
    "whole lines": mapping([CODE, region(SKIPPED, start=0, end=0)]),
    "empty region": mapping([region(counter(0), start=9)]),
    "empty macro": mapping([region(expansion(1))], []),
    "main file last": mapping([CODE], [region(expansion(0))]),
    "operands in any order": mapping(
        [region(total(1))], expressions=[(1, 5), (difference(2), total(0)), (total(0), 1)]
    ),
    "most vectors": ladder(30),
    "deep expressions": mapping([region(total(0))], expressions=[*((total(i + 1), 1) for i in range(50000)), (1, 1)]),
    "deep macros": mapping(*([region(expansion(i + 1))] for i in range(50000)), [CODE]),
}


@pytest.mark.parametrize("name", SOUND_MAPPINGS)
def test_an_odd_but_sound_mapping(name):
    file = checked(Unit({"f": SOUND_MAPPINGS[name]}), 0)
    assert (file["format"], file["version"], file["functions"], file["findings"]) == ("mapping", 7, 1, [])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (logic(2, condition(0, 1, None)), "the decision at 2:1 has 1 of its 2 conditions"),
        (mapping([CODE, region(condition(0, None, None))]), "the condition at 2:1 is in no decision"),
    ],
)
def test_an_incomplete_decision_is_a_warning(content, words):
    (finding,) = checked(Unit({"f": content}), 0)["findings"]
    assert (finding["rule"], finding["severity"]) == ("incomplete-decision", "warning")
    assert words in finding["message"]


@pytest.mark.parametrize(("head", "version"), [(branch(1, 5), 4), (decision(3, 1), 6), (condition(0, None, None), 6)])
def test_a_kind_that_is_newer_than_its_unit(head, version):
    finding = fault_of(Unit({"f": mapping([CODE, region(head)])}, version=version))
    assert f"which mapping version {version} does not have" in finding["message"]


def test_leftover_bytes():
    unit = Unit({"f": mapping([CODE]) + b"\0"})
    finding = fault_of(unit)
    assert (finding["rule"], finding["offset"]) == ("trailing-data", start_of_mapping(unit) + 9)


@pytest.mark.parametrize(
    ("table", "rule", "offset"),
    [
        (numbers(0, 0, 0), "bad-mapping", 0),
        (file_table(b"/", b"a") + b"x", "trailing-data", 7),
        (b"\1" + file_table(b"/", b"a")[1:], "trailing-data", 5),
        (b"\3" + file_table(b"/", b"a")[1:], "overrun", 7),
        (file_table(b"/", b"a", compressed=True)[:-1] + b"?", "bad-compression", 3),
    ],
)
def test_a_bad_file_table(table, rule, offset):
    finding = fault_of(Unit(table=table))
    assert (finding["rule"], finding["offset"]) == (rule, TABLE_AT + offset)


@pytest.mark.parametrize(
    ("section", "at", "value", "rule", "offset"),
    [
        ("__llvm_covmap", 0, 1, "bad-field", 0),
        ("__llvm_covmap", 8, 1, "bad-field", 0),
        ("__llvm_covmap", 4, 99, "overrun", 16),
        ("__llvm_covmap", 12, 0, "unknown-version", 12),
        ("__llvm_covmap", 12, 7, "unknown-version", 12),
        ("__llvm_covmap", 12, 2**32 - 1, "unknown-version", 12),
        ("__llvm_covfun", 0, 1, "missing-name", 0),
        ("__llvm_covfun", 8, 99, "overrun", 28),
        ("__llvm_covfun", 20, 1, "bad-mapping", 20),
        ("__llvm_covfun", 36, 0x01000009, "trailing-data", 39),
    ],
)
def test_a_bad_header(section, at, value, rule, offset):
    sections = Unit().sections()
    start = 64 + (len(sections["__llvm_covmap"]) if section == "__llvm_covfun" else 0)
    content = bytearray(elf(sections))
    struct.pack_into("<I", content, start + at, value)
    finding = fault_of(content)
    assert (finding["rule"], finding["offset"]) == (rule, start + offset)


def verdicts(contents):
    for number, content in enumerate(contents):
        write(f"cuts/{number:05}", bytes(content))
    files = json.loads(profvet("check", "cuts", "--format", "json", status=1).stdout)["files"]
    return [file["functions"] if file["valid"] else None for file in files]


def test_every_cut_of_a_record_is_refused():
    whole = mapping(
        [region(total(0), spanned=300), region(decision(3, 2), end=99), region(expansion(1), 0), region(branch(1, 5))],
        [region(condition(0, 1, None)), region(condition(1, None, None))],
        expressions=[(1, 5)],
    )
    assert verdicts(Unit({"f": whole[:size]}) for size in range(len(whole) + 1)) == [None] * len(whole) + [1]


def test_a_cut_section_is_refused_unless_whole_records_are_left():
    sections = Unit({"f": mapping([CODE]), "g": mapping([CODE])}).sections()
    cuts = [(name, size) for name, content in sections.items() for size in range(len(content))]
    found = verdicts(elf(sections | {name: sections[name][:size]}) for name, size in cuts)
    passed = {cut: functions for cut, functions in zip(cuts, found, strict=True) if functions is not None}
    whole_records = {0: 0, 37: 1, 38: 1, 39: 1, 40: 1, 77: 2, 78: 2, 79: 2}
    assert passed == {("__llvm_covfun", size): functions for size, functions in whole_records.items()}


def test_each_bad_record_and_member_is_named():
    bad = mapping([region(total(0))])
    members = {
        "plain.o": elf({".text": b"x"}),
        "future.o": bytes(Unit(version=8)),
        "two.o": bytes(Unit({"f": bad, "g": mapping([CODE]), "h": bad})),
    }
    lines = profvet("check", write("lib.a", archive(members)), status=1).stdout.splitlines()
    assert [(line.split(":")[0], line.split(": ")[2][:8]) for line in lines[:3]] == [
        ("lib.a(future.o)", "coverage"),
        ("lib.a(two.o)", "f"),
        ("lib.a(two.o)", "h"),
    ]


def test_a_member_without_a_mapping_is_no_fault():
    plain = elf({".text": b"x"})
    assert checked(archive({"plain.o": plain, "unit.o": bytes(Unit())}), 0)["functions"] == 1
    assert fault_of(archive({"plain.o": plain}))["rule"] == fault_of(plain)["rule"] == "no-mapping"


@pytest.mark.parametrize(
    ("name", "version"),
    [("llvm9.o", 3), ("llvm11.o", 4), ("llvm12.o", 5), ("llvm13.elf", 6), ("llvm18.elf", 7), ("llvm23.elf", 7)],
)
def test_what_compilers_write_is_sound(name, version):
    path = MAPPINGS / name
    assert profvet("check", path).stdout == f"{path}: ok: mapping v{version}, coverage, 6 functions\n"


def test_a_binary_does_not_stand_in_for_a_profile():
    binary = MAPPINGS / "llvm22.elf"
    assert "only valid inputs are binaries" in profvet("check", binary, "--min-functions", 1, status=1).stdout
    assert "too-few-files" in profvet("check", binary, "--expect-files", 1, status=1).stdout
    assert "unknown-format" in profvet("check", binary, "--instr", status=1).stdout
