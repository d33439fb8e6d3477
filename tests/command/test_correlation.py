"""Correlated profiles, with the files of data/correlate. toolchains/test_correlation_builds.py has more builds."""

import hashlib
import random
import struct
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, ROOT, profvet, run, write
from support.instr import merged
from support.reports import check, only, rules

DATA = ROOT / "tests" / "data" / "correlate"
WITHOUT_ELFUTILS = PROFVET.with_name("profvet_without_elfutils")
OPTION = {"debug-info": "--debug-info", "binary": "--binary-file"}
ONE_RUN = {"main": [1], "count_between": [1, 10, 4], "tally.c:is_between": [10, 8, 4]}
ID_AT, ID_SIZE = 136, 20


def raw(kind):
    return DATA / f"{kind}.profraw"


def elf(kind):
    return DATA / f"{kind}.elf"


def named(kind):
    return f"{OPTION[kind]}={elf(kind)}"


def build_id(kind):
    return raw(kind).read_bytes()[ID_AT : ID_AT + ID_SIZE].hex()


def without_id(kind):
    content = raw(kind).read_bytes()
    return write(f"{kind}-no-id", content[:16] + bytes(8) + content[24:128] + content[160:])


def times(factor):
    return {name: [factor * count for count in counts] for name, counts in ONE_RUN.items()}


def store(folder, kind, content):
    write(f"{folder}/.build-id/{build_id(kind)[:2]}/{build_id(kind)[2:]}.debug", content)


def refusal(*args):
    write("out", "older")
    done = profvet("merge", *args, "-o", "out", status=1)
    assert Path("out").read_text() == "older"
    return done.stderr


@pytest.mark.parametrize("kind", OPTION)
def test_many_runs_add_up(kind):
    assert merged(named(kind), *[raw(kind)] * 4, f"--weighted-input=3,{raw(kind)}") == times(7)
    assert merged(named(kind), without_id(kind)) == ONE_RUN


def test_bitmaps_are_kept():
    whole = profvet("merge", "--text", raw("whole")).stdout
    assert "Bitmap Byte" in whole
    assert profvet("merge", "--text", named("binary"), raw("binary")).stdout == whole


def test_other_inputs_stand_among_them():
    profvet("merge", raw("whole"), "-o", "earlier.profdata")
    inputs = (raw("whole"), raw("binary"), "earlier.profdata", raw("binary"))
    assert merged(named("debug-info"), named("binary"), *inputs) == times(4)
    assert merged(named("binary"), raw("whole")) == ONE_RUN


def test_two_modules_in_one_file():
    write("both", raw("debug-info").read_bytes() + raw("binary").read_bytes())
    assert merged(named("debug-info"), named("binary"), "both") == times(2)


def test_check_and_convert_take_the_options():
    assert rules(raw("binary")) == ["needs-binary"]
    assert rules(named("binary"), raw("binary"), "--min-functions=3") == []
    assert check(named("binary"), raw("binary"))["files"][0]["functions"] == 3
    profvet("convert", named("binary"), raw("binary"), "--to=raw", "-o", "whole.profraw")
    assert merged("whole.profraw") == ONE_RUN


def test_another_build_is_refused():
    message = refusal(named("binary"), raw("debug-info"))
    assert f"error[wrong-binary]: the profile comes from build ID {build_id('debug-info')}" in message
    assert f"has build ID {build_id('binary')}" in message
    assert "0 bytes of bitmaps, but" in only("wrong-binary", named("binary"), without_id("debug-info"))
    assert merged(named("binary"), raw("debug-info"), raw("binary"), "--max-bad=1") == ONE_RUN
    assert "several of the named files" in refusal(named("binary"), named("debug-info"), without_id("binary"))


@pytest.mark.parametrize("kind", OPTION)
def test_lookup_by_build_id(kind):
    args = (f"--correlate={kind}", "--debug-file-directory=absent", "--debug-file-directory", "store")
    assert f"found no file for build ID {build_id(kind)}" in only("bad-binary", *args, raw(kind))
    store("store", kind, b"text")
    assert "no ELF, Mach-O" in only("bad-binary", *args, raw(kind))
    store("store", kind, elf(kind).read_bytes())
    assert merged(*args, raw(kind), raw(kind), raw("whole")) == times(3)
    assert "no build ID" in only("bad-binary", *args, without_id(kind))


def test_a_file_under_another_build_s_id_is_refused():
    store("store", "debug-info", elf("binary").read_bytes())
    assert rules("--correlate=binary", "--debug-file-directory=store", raw("debug-info"), status=1) == ["wrong-binary"]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--debuginfod"], "--debuginfod"),
        (["--correlate=binary"], "needs --debug-file-directory"),
        (["--debug-file-directory=."], "needs --correlate"),
        (["--debug-info=absent"], "absent: cannot read the binary"),
        (["--debug-info=."], "regular file"),
        ([f"--binary-file={raw('binary')}"], "no ELF, Mach-O"),
        ([f"--binary-file={elf('debug-info')}"], "lacks the sections __llvm_covdata"),
        ([f"--debug-info={elf('binary')}"], "its records are for --binary-file"),
        (["--debug-info=/bin/sh"], "no section __llvm_prf_cnts"),
    ],
)
def test_options_that_cannot_work(args, words):
    assert words in refusal(*args, "--failure-mode=warn", raw("whole"))


def test_bitmaps_that_no_record_claims_are_not_lost_silently():
    content = bytearray(elf("binary").read_bytes())
    record = content.index(hashlib.md5(b"tally.c:is_between").digest()[:8] + struct.pack("<Q", 0x60E79D))
    assert struct.unpack_from("<I", content, record + 60) == (1,)
    content[record + 60] = 0
    args = ("--binary-file", write("app", bytes(content)), raw("binary"))
    assert "1 byte of MC/DC bitmaps" in only("needs-binary", *args, status=0)
    assert "would-lose-data" in profvet("convert", *args, "--to=text", status=1).stderr


@pytest.mark.parametrize("kind", OPTION)
def test_damaged_binaries(kind):
    whole = elf(kind).read_bytes()
    for size in (0, 3, 40, 64, len(whole) // 2, len(whole) - 1):
        assert "error: app: " in refusal(OPTION[kind], write("app", whole[:size]), raw(kind))
    chance = random.Random(1)
    busy = [at for at, byte in enumerate(whole) if byte]
    refused = 0
    for _ in range(40):
        content = bytearray(whole)
        for at in chance.sample(busy, 12):
            content[at] = chance.randrange(256)
        done = profvet("merge", "--text", OPTION[kind], write("app", bytes(content)), raw(kind), status=None)
        assert done.returncode == 0 or (done.returncode == 1 and "error" in done.stderr and not done.stdout)
        refused += done.returncode
    assert refused > 5


@pytest.mark.parametrize(
    "args",
    [
        ["merge", "--text", named("binary"), raw("binary")],
        ["merge", "--text", "--correlate=binary", "--debug-file-directory=store", raw("binary")],
        ["check", "--binary", elf("binary"), raw("whole")],
        ["convert", "--to=text", "--symbols", elf("binary"), CORPUS / "extbinary" / "llvm22-md5.prof"],
    ],
)
def test_sections_need_no_elfutils(args):
    store("store", "binary", elf("binary").read_bytes())
    done, full = run(WITHOUT_ELFUTILS, *args, status=None), profvet(*args, status=None)
    assert done.stdout
    assert (done.returncode, done.stdout, done.stderr) == (full.returncode, full.stdout, full.stderr)


def test_a_build_without_elfutils_says_what_it_lacks():
    done = run(WITHOUT_ELFUTILS, "merge", "--text", named("debug-info"), raw("debug-info"), status=1)
    assert "built without elfutils" in done.stderr


def test_a_contextual_profile_is_named():
    """LLVM 22's writer of such profiles made the file, from one context with one counter."""
    assert "this is a contextual profile" in only("unsupported-format", ROOT / "tests" / "data" / "tree.ctxprof")


@pytest.mark.parametrize("name", ["zlib.elf", "zdebug.elf"])
def test_compressed_debug_info_gives_the_same_records(name):
    plain, packed = (
        profvet("show", "--debug-info", CORPUS / "dwarf" / file, "--show-format=yaml") for file in ("records.elf", name)
    )
    assert "count_wins" in plain.stdout
    assert (packed.stdout, packed.stderr) == (plain.stdout, "")
