"""The gates look functions up as the compiler does. tests/toolchains holds the same rules against real compilers."""

import json

import pytest
from support.command import profvet, write

DIGEST = 0xABCDEF0123456789
MASKED = DIGEST & (1 << 60) - 1
SECOND = 1 << 60 | 5


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def records(kind, *functions):
    return f":{kind}\n" + "".join(f"{name}\n{hash_}\n1\n10\n\n" for name, hash_ in functions)


def indexed(text, version):
    profvet("convert", write("text", text), "--to", "indexed", "--format-version", version, "-o", "kept")
    return "kept"


def stale(kept, fresh, *options):
    """The names that diff calls stale, after making sure that check agrees."""
    write("fresh", fresh)
    report = json.loads(profvet("diff", kept, "fresh", "--format", "json", *options).stdout)
    names = sorted(row["name"] for row in report["changed"] + report["lost"] if "still_sampled" not in row)
    said = profvet("check", "fresh", "--baseline", kept, "--max-stale", 0, *options, status=int(bool(names))).stdout
    assert not names or f"in {len(names)} of" in said
    return names


@pytest.mark.parametrize(
    ("kept", "fresh", "options", "expected"),
    [
        (["a.c:f"], "a.c;f", (), []),
        (["a.c;f"], "a.c:f", (), ["a.c;f"]),
        (["a.c;f"], "a.c:f", ("--llvm", 18), []),
        (["a.c;f"], "a.c;f", ("--llvm", 17), ["a.c;f"]),
        (["a.c:f", "a.c;f"], "a.c;f", (), ["a.c:f"]),
        (["a.m:-[A b:]"], "a.m;-[A b:]", (), []),
    ],
)
def test_static_names(kept, fresh, options, expected):
    write("kept", records("ir", *((name, 1) for name in kept)))
    assert stale("kept", records("ir", (fresh, 1)), *options) == expected


@pytest.mark.parametrize(
    ("kept", "version", "fresh", "release", "expected"),
    [
        (DIGEST, 12, MASKED, 22, []),
        (DIGEST, 13, MASKED, 22, ["main"]),
        (DIGEST, 13, DIGEST, 22, ["main"]),
        (MASKED, 12, MASKED, 22, ["main"]),
        (MASKED, 13, DIGEST, 22, []),
        (MASKED, 12, DIGEST, 19, ["main"]),
    ],
)
def test_front_end_hashes(kept, version, fresh, release, expected):
    indexed(records("fe", ("main", kept)), version)
    assert stale("kept", records("fe", ("main", fresh)), "--llvm", release) == expected


def test_only_the_stage_that_both_have_is_compared():
    write("kept", records("csir", ("f", 5), ("f", SECOND)))
    assert stale("kept", records("ir", ("f", 5))) == []
    assert stale("kept", records("csir", ("f", SECOND))) == []
    assert stale("kept", records("csir", ("f", SECOND + 1))) == ["f"]


@pytest.mark.parametrize(
    ("kept", "to", "fresh", "expected"),
    [
        ("f", ["text"], "f.llvm.7", []),
        ("f", ["extbinary", "--use-md5"], "f.llvm.7", []),
        ("f", ["text"], "f.cold", []),
        ("f", ["text"], "f.part.0.cold.1", []),
        ("main", ["text"], "main.coldStart", ["main"]),
        ("_ZN1k..part..S2goE", ["text"], "_ZN1k..part..S2goE.llvm.7", []),
        ("_ZN1k..cold..S2goE", ["text"], "_ZN1k..cold..S2goE.cold", []),
        ("f.llvm.6", ["text"], "f.llvm.7", ["f.llvm.6"]),
        ("f", ["extbinary"], "f.__uniq.7", []),
        ("f", ["text"], "f.__uniq.7", ["f"]),
        ("f.__uniq.6", ["extbinary"], "f.__uniq.7", ["f.__uniq.6"]),
    ],
)
def test_suffixes_of_sampled_names(kept, to, fresh, expected):
    profvet("convert", write("text", f"{kept}:9:1\n 1: 9\n"), "--to", *to, "-o", "kept")
    assert stale("kept", f"{fresh}:9:1\n 1: 9\n") == expected


@pytest.mark.parametrize("module", ["part", "cold", "cold_store", "specialized"])
def test_a_rust_module_is_no_suffix(module):
    name = f"_ZN35_$LT$k..{module}..S$u20$as$u20$k..T$GT$2go17h721773b3947338caE"
    assert "not-for-compiler" not in profvet("check", write("a", f"{name}:9:1\n 1: 9\n"), "--for-compiler").stdout
    profvet("check", write("b", f"{name}.llvm.7:9:1\n 1: 9\n"), "--for-compiler", status=1)


def test_inlining_makes_nothing_stale_but_a_changed_callee_is():
    inlined = "main:9:1\n 1: 4\n 2: f:5\n  1: 5\n  !CFGChecksum: {}\n !CFGChecksum: 1\n"
    write("kept", "f:5:1\n 1: 5\n !CFGChecksum: 2\n")
    assert stale("kept", inlined.format(2)) == []
    write("kept", inlined.format(2))
    assert stale("kept", inlined.format(3)) == ["f"]


@pytest.mark.parametrize("to", ["raw", "indexed", "text"])
def test_an_old_release_gets_its_own_static_names(to):
    write("new", ":ir\na.c;f\n1\n1\n10\n1\n0\n1\n1\na.c;f:10\n")
    profvet("convert", "new", "--to", to, "--llvm", 16, "-o", "old")
    text = profvet("convert", "old", "--to", "text", "-o", "-").stdout
    assert text.count("a.c:f") == 2
    assert "a.c;f" not in text


def test_traces_follow_the_renaming():
    write("new", ":ir\n:temporal_prof_traces\n1\n1\n1\na.c;f\n\na.c;f\n1\n1\n10\n")
    assert profvet("merge", "new", "--text", "--llvm", 17, "-o", "-").stdout.count("a.c:f") == 2


@pytest.mark.parametrize(
    ("text", "version", "release", "cause"),
    [
        (records("ir", ("a.c;f", 1)), 7, 16, "static function"),
        (records("ir", ("a.c;f", 1), ("a.c:f", 1)), 7, 22, "static function"),
        (records("fe", ("f", DIGEST)), 13, 22, "clang 21 or older"),
        (records("fe", ("f", MASKED), ("g", MASKED)), 12, 22, "clang 22 or later"),
        (records("csir", ("f", SECOND)), 7, 22, "second stage"),
    ],
)
def test_what_a_compiler_ignores(text, version, release, cause):
    profvet("check", indexed(text, version), "--llvm", release)
    assert cause in profvet("check", "kept", "--llvm", release, "--for-compiler", status=1).stdout


def test_formats_and_sampled_names_for_a_compiler():
    text = records("ir", ("a.c:f", 1))
    assert "only an indexed" in profvet("check", write("text", text), "--for-compiler", status=1).stdout
    profvet("check", indexed(text, 7), "--for-compiler")
    profvet("check", write("samples", "f:9:1\n 1: 9\n"), "--for-compiler")
    assert "suffix" in profvet("check", write("clone", "f.llvm.1:9:1\n 1: 9\n"), "--for-compiler", status=1).stdout


def test_what_a_release_misreads():
    sizes = ":ir\nf\n1\n1\n5\n1\n1\n1\n2\n{0}:3\n{0}:4\n"
    profvet("check", write("fives", sizes.format(5)), "--llvm", 15)
    assert "repeated size" in profvet("check", write("zeros", sizes.format(0)), "--llvm", 15, status=1).stdout
    write("calls", ":ir\nf\n1\n1\n10\n1\n0\n1\n1\nf:10\n")
    for release, status in ((16, 1), (19, 0)):
        profvet("convert", "calls", "--to", "raw", "--llvm", release, "--byte-order", "big", "-o", "big")
        profvet("check", "big", "--llvm", release, status=status)
