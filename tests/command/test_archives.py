"""Compressed files and archives: read as their content, and never misread in silence."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import tarfile
import zipfile
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, not_on_windows, profvet, run, write

MIB = 1 << 20
PACKERS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zstd": lambda data: run("zstd", "-c", stdin=data, binary=True).stdout,
}
ARCHIVES = ["tar", "zip", *(f"tar.{packer}" for packer in PACKERS)]
RAW = (CORPUS / "raw/v10-ir.profraw").read_bytes()


def text(count, name="f"):
    return f"{name}\n1\n1\n{count}\n".encode()


def pack(kind, members):
    """`members` are pairs of a name and bytes."""
    out = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in members:
                archive.writestr(name, data)
        return out.getvalue()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members:
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue() if kind == "tar" else PACKERS[kind[4:]](out.getvalue())


def total(*args, **options):
    profvet("merge", *args, "-o", "sum", **options)
    return int(report("sum")["files"][0]["total_count"])


def report(*args, **options):
    return json.loads(profvet("check", "--format", "json", *args, status=None, **options).stdout)


def errors(*args, **options):
    files = report(*args, **options)["files"]
    return [(file["path"], one["rule"]) for file in files for one in file["findings"] if one["severity"] == "error"]


def peak_mib(*args, status):
    run("/usr/bin/time", "-f", "%M", "-o", "peak", PROFVET, *args, status=status)
    return int(Path("peak").read_text().split()[-1]) / 1024


THREE = [("a/1.txt", text(1)), ("a/2.txt", text(20)), ("3.txt", text(300))]


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize(
    "command",
    ["show", "explain", "convert --to text", "merge --text", "repair -o -", "merge --raw -o -", "overlap plain"],
)
def test_every_command_reads_a_compressed_file(packer, command):
    write("plain", RAW)
    write("in", RAW)
    expected = profvet(*command.split(), "in", binary=True).stdout
    write("in", PACKERS[packer](RAW))
    assert profvet(*command.split(), "in", binary=True).stdout == expected
    assert (
        profvet(*command.split(), "-", stdin=PACKERS[packer](RAW), binary=True).stdout
        == profvet(*command.split(), "-", stdin=RAW, binary=True).stdout
    )


@pytest.mark.parametrize("packer", PACKERS)
def test_joined_parts_are_one_file(packer):
    parts = PACKERS[packer](text(1)) + PACKERS[packer](b"\n" + text(2, "g"))
    assert total(write("in", parts)) == 3
    for tail in (b"x", b"junk" * 9, b"\0\0\0\0junk"):
        assert errors(write("in", parts + tail)) == [("in", "bad-archive")]
    assert errors(write("in", PACKERS[packer](b""))) == [("in", "empty-file")]


@pytest.mark.parametrize("kind", ARCHIVES)
@pytest.mark.parametrize("threads", ["-j1", "-j4"])
def test_an_archive_is_a_folder(kind, threads):
    archive = write("runs/in", pack(kind, THREE))
    write("runs/last", text(4000))
    assert total(threads, archive) == total(threads, "-", stdin=archive.read_bytes()) == 321
    assert total(threads, "--weighted-input=2,runs/in", "runs/last") == 4642
    names = [file["path"] for file in report(threads, "runs")["files"]]
    assert names == ["runs/in(a/1.txt)", "runs/in(a/2.txt)", "runs/in(3.txt)", "runs/last"]
    profvet("check", archive, "--expect-files", "3", "--baseline", archive, "--min-total", "100")
    assert "Maximum function count: 321" in profvet("show", archive).stdout
    assert "error[unsupported-archive]" in profvet("show", "-", stdin=archive.read_bytes(), status=1).stderr


def test_many_archives_and_files_keep_their_order():
    expected = []
    for number in range(40):
        members = [(f"{member}", text(1)) for member in range(number % 7)]
        write(f"runs/{number:02}", pack(ARCHIVES[number % 6], members) if members else gzip.compress(text(1)))
        expected += [f"runs/{number:02}({name})" for name, _ in members] or [f"runs/{number:02}"]
    for _ in range(10):
        assert [file["path"] for file in report("-j4", "runs")["files"]] == expected


def test_a_command_for_one_profile_takes_one_member():
    write("one", pack("zip", [("cut.profraw", RAW[:100])]))
    assert "one(cut.profraw):" in profvet("convert", "one", "--to", "text", status=1).stderr
    write("three", pack("tar.xz", THREE))
    assert "error[unsupported-archive]" in profvet("convert", "three", "--to", "text", status=1).stderr
    assert "\n300\n" in profvet("repair", "three", "--include", "3.*", "-o", "-").stdout


def test_no_members_is_no_input():
    write("in", pack("zip", []))
    for command, status in (("merge -o sum", 1), ("check", 2), ("show", 1)):
        assert "no input files" in profvet(*command.split(), "in", status=status).stderr


@pytest.mark.parametrize("kind", ARCHIVES)
def test_a_cut_or_changed_archive_is_never_misread(kind):
    chance = random.Random(1)
    whole = pack(kind, THREE)
    end = 3 * 1024 + 512 if kind == "tar" else len(whole)
    for size in {*range(512, end, 512), *chance.sample(range(1, end), 25), *range(end - 9, end)}:
        assert errors(write("in", whole[:size])), size
    # A plain tar has no checksum of its members' content.
    for place in chance.sample(range(1024, 1536) if kind == "tar" else range(end), 40):
        write("in", whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        assert errors("in") or total("in") == 321, place


def test_a_tar_with_more_after_its_end():
    assert errors(write("in", pack("tar", THREE) * 2)) == [("in", "bad-archive")]


def test_members_before_a_cut_are_used():
    write("in", pack("tar", THREE)[: 2 * 1024 + 515])
    assert errors("in") == [("in(3.txt)", "bad-archive")]
    assert total("in", "--max-bad", "1") == 21


def test_a_wrong_checksum_spoils_every_member():
    damaged = gzip.compress(pack("tar", THREE) + bytes(MIB), compresslevel=0).replace(b"\n300\n", b"\n900\n")
    write("in", damaged)
    write("good", text(5))
    assert total("in", "good", "--max-bad", "1") == 5
    for tolerance in ("--max-bad=9", "--failure-mode=all"):
        done = profvet("merge", "-", "good", tolerance, "-o", "other", stdin=damaged, status=1)
        assert "error[bad-archive]" in done.stderr
    profvet("check", "in", "good", "--max-bad", "1")
    profvet("check", "-", "good", "--max-bad", "1", stdin=damaged, status=1)


def test_a_zip_member_has_its_own_checksum():
    with zipfile.ZipFile("in", "w") as archive:
        for name, data in THREE:
            archive.writestr(name, data)
    write("in", Path("in").read_bytes().replace(b"\n20\n", b"\n90\n"))
    assert errors("in") == [("in(a/2.txt)", "bad-archive")]
    assert total("in", "--max-bad", "1") == 301


def test_a_zip_goes_by_its_directory_even_in_a_pipe():
    with zipfile.ZipFile("in", "w") as archive:
        for name, data in THREE:
            archive.writestr(name, data)
        del archive.filelist[1]
    assert total("-", stdin=Path("in").read_bytes()) == 301


def test_nesting():
    for inner in ("tar", "zip", "tar.zstd"):
        assert errors(write("in", pack("zip", [("x", pack(inner, THREE))]))) == [("in(x)", "unsupported-archive")]
    for packer in PACKERS.values():
        for inner in (packer(text(1)), pack("zip", THREE)):
            assert errors(write("in", packer(inner))) == [("in", "unsupported-archive")]
        assert total(write("in", pack("tar.gzip", [("x", packer(text(7)))]))) == 7


def test_links_are_named():
    write("runs/1", text(1))
    os.link("runs/1", "runs/2")
    os.symlink("1", "runs/3")
    os.mkfifo("runs/4")
    run("tar", "--sort=name", "-cf", "in", "runs")
    assert errors("in") == [("in(runs/2)", "unsupported-archive"), ("in(runs/3)", "unsupported-archive")]
    run("tar", "--hard-dereference", "--dereference", "-cf", "in", "runs")
    assert total("in") == 3


def test_an_encrypted_member_is_named():
    run("zip", "-P", "secret", "in.zip", write("x", text(1)))
    assert errors("in.zip") == [("in.zip(x)", "unsupported-archive")]


@pytest.mark.parametrize("dialect", ["gnu", "pax"])
def test_a_sparse_member_gets_its_holes_back(dialect):
    with open("x", "wb") as file:
        file.write(RAW)
        file.seek(len(RAW) + MIB)
        file.write(RAW)
        file.truncate(3 * MIB + 2 * len(RAW))
    run("tar", "--sparse", "--hole-detection=raw", f"--format={dialect}", "-cf", "in", "x")
    assert profvet("explain", "in").stdout == profvet("explain", "x").stdout


@pytest.mark.parametrize("kind", ["tar", "zip"])
def test_names(kind):
    assert errors(write("in", pack(kind, [("größe", b"?"), ("../\x1b", text(1))]))) == [("in(größe)", "unknown-format")]


@not_on_windows("it has no such locale")
@pytest.mark.parametrize("kind", ["tar", "zip"])
def test_names_without_a_utf8_locale(kind, monkeypatch):
    usual = Path("/usr/lib/locale/C.utf8/LC_CTYPE")
    if not usual.exists():
        pytest.skip("this system has no file of glibc's C.UTF-8 to hide")
    # glibc takes the first locale of a name that it finds, and then refuses one that states another encoding.
    write("locales/C.UTF-8/LC_CTYPE", usual.read_bytes().replace(b"UTF-8\0", b"UTF-7\0"))
    monkeypatch.setenv("LOCPATH", str(Path("locales").resolve()))
    write("leaks", "leak:argz_add_sep\n")  # glibc's newlocale never frees its copy of LOCPATH
    monkeypatch.setenv("LSAN_OPTIONS", "suppressions=leaks:print_suppressions=0")
    assert run("locale", "charmap", env=os.environ | {"LC_ALL": "C.UTF-8"}).stdout == "ANSI_X3.4-1968\n"
    write("in", pack(kind, [("größe/測", b"?"), ("größe/1", text(1))]))
    assert errors("in") == [("in(größe/測)", "unknown-format")]
    assert total("in", "--exclude", "*測") == 1


def test_a_name_that_comes_twice_is_a_warning():
    write("in", pack("tar", [("x", text(1)), ("./x", text(2))]))
    assert "in(./x): warning[same-input]" in profvet("merge", "in", "-o", "sum").stderr


@pytest.mark.parametrize("kind", ["zip", "tar.zstd"])
def test_limits_apply_to_each_member(kind):
    write("in", pack(kind, [*((str(n), text(1)) for n in range(50)), ("large", text(1) + b"\n" * 200)]))
    assert errors("in", "--max-input-size", "100") == [("in(large)", "limit")]
    assert errors(write("in", gzip.compress(text(1) * 99)), "--max-input-size", "100") == [("in", "limit")]


@pytest.mark.parametrize("filler", [b"\0", b"\n", b"a line of a log\n"])
def test_what_is_no_profile_stays_out_of_memory(filler):
    bomb = filler * (128 * MIB // len(filler))
    usual = peak_mib("check", write("small", pack("tar.zstd", THREE)), status=0)
    write("runs/a", pack("tar.zstd", [("bomb", bomb), *THREE]))
    write("runs/b", PACKERS["zstd"](bomb))
    assert errors("runs") == [("runs/a(bomb)", "unknown-format"), ("runs/b", "unknown-format")]
    assert peak_mib("check", "runs", status=1) < usual + 48


def test_a_large_member_may_start_with_comments():
    body = b"# a comment\n" * 9000 + b"\n".join(text(1, f"function{n}") for n in range(100_000))
    assert total(write("in", pack("tar.gzip", [("x", body)]))) == total(write("in", gzip.compress(body))) == 100_000


def test_a_damaged_member_is_salvaged():
    write("in", pack("tar", [("cut", text(1) + b"\ng\n1\n2\n5\n"), ("whole", text(20))]))
    assert total("in", "--salvage") == 21


@pytest.mark.parametrize("kind", [*PACKERS, "tar", "zip"])
def test_a_build_without_libarchive_names_the_container(kind):
    write("in", PACKERS[kind](RAW) if kind in PACKERS else pack(kind, THREE))
    lesser = PROFVET.with_name("profvet_without_libarchive")
    said = run(lesser, "merge", "in", "-o", "sum", status=1).stderr
    assert f"error[unsupported-archive]: this profvet was built without libarchive, and reads no {kind} " in said
    run(lesser, "check", write("plain", RAW))
