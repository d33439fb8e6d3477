"""The options of convert and merge for sample profiles."""

import json
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, write

TEXT = CORPUS / "sample-text"
MD5 = FIELD / "sample-md5.extbin"
NAMED = (FIELD / "sample.prof").read_text()


def as_json(path, *options):
    return json.loads(profvet("convert", path, "--to", "json", *options).stdout)


@pytest.mark.parametrize(
    "names",
    [
        "work\nleaf\n",
        "\ufeffwork\r\n\r\n  leaf ",
        "other\nwork.llvm.8842\nleaf\n",
        NAMED,
        ":ir\nwork\n1\n1\n5\n\nfile.c;leaf\n2\n1\n5\n",
    ],
    ids=["list", "untidy-list", "suffix", "sample-profile", "instrumentation-profile"],
)
@pytest.mark.parametrize("command", [("convert", "--to", "text"), ("merge", "--text")])
def test_symbols_turn_guids_into_names(command, names):
    done = profvet(*command, MD5, "--symbols", write("names", names))
    assert (done.stdout, done.stderr) == (NAMED, "")


def test_symbols_can_come_from_several_files():
    files = ("--symbols", write("a", "work\n"), "--symbols", write("b", "leaf\n"))
    assert profvet("convert", MD5, "--to", "text", *files).stdout == NAMED


@pytest.mark.parametrize("name", ["work", "-[Shape area]", "-[Shape moveBy:and:]"])
@pytest.mark.parametrize("file", ["a.m;", "a.m:"])
def test_symbols_from_instrumentation_lose_their_file(file, name):
    profvet("convert", write("in", f"{name}:5:1\n 1: 5\n"), "--to", "extbinary", "--use-md5", "-o", "hashed")
    counted = write("counted", f":ir\n{file}{name}\n1\n1\n1\n")
    assert profvet("convert", "hashed", "--to", "text", "--symbols", counted).stdout == f"{name}:5:1\n 1: 5\n"


def test_a_guid_left_over_keeps_extbinary_hashed():
    done = profvet("convert", MD5, "--to", "extbinary", "--symbols", write("names", "work\n"), "-o", "out")
    assert "spelling of 1 name" in done.stderr
    assert as_json("out")["flags"] == ["md5"]


@pytest.mark.parametrize(
    ("content", "rule"),
    [(MD5.read_bytes()[:-3], "truncated"), ("work\n".encode("utf-16"), "text-encoding"), (b"\x7fELF\2\0", "EI_DATA")],
    ids=["cut-profile", "utf-16", "elf"],
)
def test_a_file_that_gives_no_names_is_refused(content, rule):
    done = profvet("convert", MD5, "--to", "text", "--symbols", write("names", content), status=1)
    assert rule in done.stderr
    assert done.stdout == ""


def test_a_missing_list_is_an_error():
    assert "absent" in profvet("convert", MD5, "--to", "text", "--symbols", "absent", status=2).stderr
    assert "absent" in profvet("merge", MD5, "--prof-sym-list=absent", "-o", "out", status=1).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("options", "symbols"),
    [((), ["added", "cold_one", "cold_two"]), (("--drop-profile-symbol-list",), ["added", "cold_two"])],
)
def test_symbol_lists_are_united(options, symbols):
    listed = write("list", "cold_two\r\n\r\nadded")
    profvet("merge", FIELD / "sample-symlist-partial.extbin", f"--prof-sym-list={listed}", *options, "-o", "out")
    assert as_json("out")["symbols"] == symbols


@pytest.mark.parametrize(
    ("last_pass", "lines"), [("Base", 1), ("Pass1", 2), ("Pass2", 3), ("Pass3", 4), ("PassLast", 5)]
)
def test_each_pass_keeps_its_discriminator_bits(last_pass, lines):
    write("in", "f:5:1\n 1: 1\n" + "".join(f" 1.{1 << bit}: 1\n" for bit in (13, 19, 25, 31)))
    profvet("merge", "in", "--profile-isfs", f"--fs-discriminator-pass={last_pass}", "-o", "out")
    profile = as_json("out")
    assert profile["flags"] == ["fs_discriminators"]
    assert [line["count"] for line in profile["functions"][0]["lines"]] == [str(6 - lines)] + ["1"] * (lines - 1)


def test_merge_keeps_vtables_when_asked_and_convert_always():
    source = TEXT / "vtables.txt"
    warning = profvet("merge", source, "-o", "dropped").stderr
    assert "warning[lost-data]" in warning
    assert "--extbinary-write-vtable-type-prof" in warning
    profvet("merge", source, "--extbinary-write-vtable-type-prof", "-o", "asked")
    profvet("convert", source, "--to", "extbinary", "-o", "converted")
    kept = ["vtables" in profvet("convert", name, "--to", "text").stdout for name in ("dropped", "asked", "converted")]
    assert kept == [False, True, True]


@pytest.mark.parametrize("source", [TEXT / "contexts.txt", TEXT / "probes.txt", MD5], ids=lambda path: path.stem)
@pytest.mark.parametrize("command", [("convert", "--to", "binary"), ("merge", "--binary")])
def test_a_format_that_cannot_hold_the_profile_leaves_the_old_output(command, source):
    out = write("out", "older")
    assert "error[would-lose-data]" in profvet(*command, source, "-o", out, status=1).stderr
    assert out.read_text() == "older"
    assert "warning[lost-data]" in profvet(*command, source, "--allow-loss", "-o", out).stderr
    assert as_json(out)["format"] == "binary"


@pytest.mark.parametrize(
    ("options", "written"),
    [((), "extbinary"), (("--llvm", 10), "binary"), (("--compbinary",), "compbinary"), (("--gcc",), "gcov")],
)
def test_merge_chooses_the_format(options, written):
    profvet("merge", FIELD / "sample.prof", *options, "-o", "out")
    assert as_json("out")["format"] == written


def test_an_option_for_extbinary_is_not_ignored_in_silence():
    done = profvet("merge", "--text", "--use-md5", FIELD / "sample.prof")
    assert done.stdout == NAMED
    assert "--use-md5 is for extbinary" in done.stderr


def test_json_holds_the_whole_tree():
    main = {"name": "main", "name_hash": "15822663052811949562"}
    work = {"name": "work", "name_hash": "9204417991963109735"}
    guid = {"name_hash": "77"}
    write(
        "in",
        "[main:3.1 @ work]:9:2\n 1: 4 77:3\n 1: vtables main:1\n 2.5: main:5\n  !CFGChecksum: 8\n"
        " !CFGChecksum: 18446744073709551615\n !Attributes: 1\n",
    )
    profile = as_json("in")
    assert (profile["family"], profile["flags"]) == ("sample", ["contexts", "probes", "md5"])
    assert profile["functions"] == [
        {
            **work,
            "callers": [{**main, "line": 3, "discriminator": 1}],
            "head": "2",
            "total": "9",
            "checksum": "18446744073709551615",
            "attributes": 1,
            "lines": [{"line": 1, "discriminator": 0, "count": "4", "targets": [{**guid, "count": "3"}]}],
            "vtables": [{**main, "line": 1, "discriminator": 0, "count": "1"}],
            "callees": [{**main, "line": 2, "discriminator": 5, "total": "5", "checksum": "8", "lines": []}],
        }
    ]


@pytest.mark.parametrize("target", ["json", "text"])
def test_one_long_name_used_often_meets_the_expansion_limit(target):
    name = "n" * 100_000
    guid = as_json(write("named", f"{name}:1:0\n"))["functions"][0]["name_hash"]
    write("in", "f:1:0\n" + "".join(f" {line}: 1 {guid}:1\n" for line in range(1000)))
    profvet("convert", "in", "--symbols", "named", "--to", "extbinary", "-o", "small")
    assert (
        "max-expansion"
        in profvet("convert", "small", "--to", target, "--max-expansion=200", "-o", "out", status=1).stderr
    )
    assert not Path("out").exists()
