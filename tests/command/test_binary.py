"""--binary on made-up and damaged ELF files. toolchains/test_binary_builds.py has real ones."""

import hashlib
import random
import struct

import pytest
from support.command import profvet, write
from support.reports import instr, only, rules


def guid(name):
    return int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little")


def elf(sections, order="<", wide=True):
    """An object with these sections, by name."""
    word = "Q" if wide else "I"
    header = struct.Struct(f"{order}16sHHI3{word}I6H")
    row = struct.Struct(f"{order}II4{word}II2{word}")
    names = b"\0" + b"".join(name.encode() + b"\0" for name in (*sections, ".shstrtab"))
    body, table = b"", bytes(row.size)
    for name, content in {**sections, ".shstrtab": names}.items():
        at = names.index(name.encode() + b"\0")
        table += row.pack(at, 3 if content is names else 1, 0, 0, header.size + len(body), len(content), 0, 0, 1, 0)
        body += content
    ident = b"\x7fELF" + bytes([1 + wide, 1 + (order == ">"), 1])
    count = len(sections) + 2
    fields = (ident, 1, 0, 1, 0, 0, header.size + len(body), 0, header.size, 0, 0, row.size, count, count - 1)
    return header.pack(*fields) + body + table


def counted(order="<"):
    return {"__llvm_prf_data": b"".join(struct.pack(f"{order}QQ24x", guid(name), 7) for name in "fg")}


COVERED = {"__llvm_covfun": b"".join(struct.pack("<QIQQ5x7x", guid(name), 5, 7, 0) for name in "fg")}
PROBED = {".pseudo_probe_desc": b"".join(struct.pack("<QQB", guid(name), 7, 1) + name.encode() for name in "fg")}


@pytest.mark.parametrize(
    "content",
    [elf(counted()), elf(counted(">"), ">"), elf(counted(), wide=False), elf(COVERED)],
    ids=["records", "big-endian", "32-bit", "coverage mapping"],
)
def test_names_and_hashes(content):
    write("app", content)
    assert rules(instr("p", {("f", 7): [1], ("g", 7): [1]}), "--binary", "app") == []
    message = only("binary-mismatch", instr("p", {("f", 7): [6], ("g", 8): [1], ("h", 7): [3]}), "--binary", "app")
    assert "40% of the counts (4 of 10, in 2 of 3 functions)" in message
    assert "h (30%, gone), g (10%, hash changed from 8 to 7)" in message


def test_the_configuration_names_binaries_and_the_command_line_replaces_them():
    write("ci/app", elf(counted()))
    write("ci/policy.ini", "binary = app")
    instr("p", {("f", 7): [1]})
    assert rules("p", "--config", "ci/policy.ini") == []
    write("other", elf({"__llvm_prf_data": struct.pack("<QQ", guid("z"), 1)}))
    assert rules("p", "--config", "ci/policy.ini", "--binary", "other", status=1) == ["binary-mismatch"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (b"#!/bin/sh\n", "no ELF, Mach-O"),
        (elf(counted())[:-70], "cut off in the section table"),
        (elf({".text": b"\0"}), "stripped"),
        (elf({"__llvm_covfun": COVERED["__llvm_covfun"][:-10]}), "at 0x7c: mapping needs 13 bytes"),
    ],
    ids=["missing", "empty", "script", "cut", "stripped", "cut record"],
)
def test_a_binary_of_no_use_never_passes(content, complaint):
    if content is not None:
        write("app", content)
    assert complaint in profvet("check", instr("p", {"f": [1]}), "--binary", "app", status=2).stderr


def test_damage_never_crashes():
    chance = random.Random(1)
    profiles = [instr("p", {("f", 7): [1]}), write("s", "f:1:1\n 1: 1\n !CFGChecksum: 7\n")]
    whole = elf({**COVERED, **PROBED, ".debug_str": b"f\0g"})
    codes = set()
    for i in range(100):
        content = bytearray(whole)
        for _ in range(6):
            content[chance.randrange(16, len(content))] = chance.choice([0, 1, 0x80, 0xFF])
        done = profvet("check", profiles[i % 2], "--binary", write("app", bytes(content)), status=None)
        assert "Sanitizer" not in done.stderr
        codes.add(done.returncode)
    assert codes == {0, 1, 2}
