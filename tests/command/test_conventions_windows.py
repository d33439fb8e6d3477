"""Paths, arguments and streams as Windows has them. These run profvet.exe under wine, whose drive Z: is the root."""

import io
import json
import os
import pty
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, WINE, profvet, read_terminal, run, write

NAME = "größe 測😀"


def profile(count):
    return f"f\n1\n1\n{count}\n"


def sum_of(*args, **options):
    return int(profvet("merge", "--text", *args, **options).stdout.split()[-1])


def on_drive(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def test_the_standard_streams_carry_bytes():
    # Text mode would add a CR to the first count, drop one from the second, and end at the third.
    text = "f\n1\n3\n10\n2573\n26\n"
    profvet("merge", write("in", text), "-o", "file")
    piped = profvet("convert", "-", "--to", "indexed", "-o", "-", stdin=Path("file").read_bytes(), binary=True).stdout
    assert piped == Path("file").read_bytes()
    assert b"\r\n" in piped
    assert b"\x1a" in piped
    assert "\r" not in profvet("show", "file").stdout + profvet("show", "none", status=1).stderr


def test_the_standard_streams_may_be_files():
    with write("in", profile(3)).open() as source, open("out", "w") as target:
        subprocess.run([PROFVET, "convert", "-", "--to", "text"], stdin=source, stdout=target, check=True)
    assert sum_of("out") == 3


def test_names_beyond_the_code_page_are_read_found_written_and_printed():
    write(f"{NAME}/{NAME}.txt", profile(3))
    profvet("merge", f"{NAME}\\{NAME}.txt", "-o", f"{NAME}/{NAME}.out")
    assert sorted(os.listdir(NAME)) == [f"{NAME}.out", f"{NAME}.txt"]
    assert sum_of(NAME) == 6
    assert sum_of("-f", write("list", f"2,{NAME}\\{NAME}.txt\r\n")) == 6
    assert sum_of(f"{NAME}.txt", cwd=NAME) == 3
    assert f"{NAME}.none: error[io]: cannot read: No such file" in profvet("show", f"{NAME}.none", status=1).stderr


@pytest.mark.parametrize("spell", [str, on_drive, lambda path: "\\\\?\\" + on_drive(path)])
def test_a_path_may_be_longer_than_260_characters(spell):
    folder = Path(*["long" * 25] * 5)
    write(folder / "in", profile(3))
    for _ in "made", "replaced":
        profvet("merge", spell(folder / "in"), "-o", spell(folder / "out"))
    assert sum_of(spell(folder.parts[0])) == 6
    assert sum_of(spell(folder / "o*")) == 3


@pytest.mark.parametrize(
    ("word", "total"),
    [
        ("*.profraw", 3),
        ("*.PROFRAW", 3),
        ("?.profraw", 3),
        ("Ä*", 2),
        ("*.pro", 4),  # and not a.profraw, whose short name ends so
        (".*.profraw", 8),
        ("run*\\x.profraw", 48),
        ("run?/*", 48),
        ("run*\\", 48),
        ("[1]*", 64),
    ],
)
def test_wildcards_in_paths_are_expanded(word, total):
    names = ["a.profraw", "ä.profraw", "c.pro", ".d.profraw", "run1/x.profraw", "run2/x.profraw", "[1]e", "run3"]
    for bit, name in enumerate(names):
        write(name, profile(1 << bit))
    assert sum_of(word) == total


def test_matches_come_in_order_and_no_match_is_an_error():
    write("b", profile(2))
    write("a", profile(1))
    assert profvet("diff", "?", status=None).stdout == profvet("diff", "a", "b", status=None).stdout != ""
    assert "matched no file" in profvet("merge", "*.none", "-o", "out", status=1).stderr


def test_the_values_of_options_are_not_expanded():
    write("runs/kept.txt", profile(1))
    write("runs/old/left.txt", profile(2))
    write("decoy.txt", "")
    assert sum_of("runs", "--include", "*.txt") == 3
    assert sum_of("runs\\", "--exclude", "old\\*") == sum_of(on_drive("runs"), "--exclude", "old/*") == 1
    assert sum_of("runs", "--include", "[!a-j][[:alpha:]]p?.*") == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (r"runs\a", r"runs\a"),
        (r'"my runs\a b"', r"my runs\a b"),
        (r'my" "runs\\a', r"my runs\\a"),
        (r'"my runs\\"', "my runs\\"),
        (r"it's", "it's"),
        (r"a\"b", 'a"b'),
        (r"a\\\"b", r"a\"b"),
        ('"a""b"', 'a"b'),
        ('"unclosed a', "unclosed a"),
    ],
)
def test_a_response_file_has_the_quoting_of_windows(text, name):
    write("words", f"\ufeff--text\r\n-o out\r\n{text}")
    assert profvet("merge", "@words", status=1).stderr.startswith(f"{name}: error[io]")


def test_an_output_is_replaced_whole_or_not_at_all():
    write("sum", profile(1))
    profvet("merge", "sum", write("more", profile(2)), "-o", on_drive("sum"))
    profvet("merge", "sum", write("bad", "f\n1\n2\n"), "-o", "sum", status=1)
    assert sum_of("sum") == 3
    assert sorted(os.listdir()) == ["bad", "more", "sum"]
    assert "input" in profvet("show", "more", "-o", ".\\MORE", status=1).stderr
    assert sum_of("more") == 2


@pytest.mark.parametrize("line", ["convert - --to json -o in <in", "convert in --to json >>in"])
def test_an_input_that_cmd_redirects_is_spared(line):
    write("in", profile(1))
    write("job.bat", f"@{on_drive(PROFVET.parents[1] / 'profvet.exe')} {line}\r\n@exit %errorlevel%\r\n")
    assert "an input" in run(WINE, "cmd.exe", "/c", "job.bat", status=2).stderr
    assert Path("in").read_text() == profile(1)


def test_nul_takes_any_output_and_is_no_terminal():
    write("in", profile(1))
    profvet("merge", "in", "-o", "NUL", "--report", "nul")
    subprocess.run([PROFVET, "convert", "in", "--to", "indexed", "-o", "-"], stdout=subprocess.DEVNULL, check=True)
    assert os.listdir() == ["in"]


def test_a_configuration_and_a_report_know_drives():
    write("ci/base", profile(1))
    write("a b", "f\n1\n2\n")
    for baseline in "base", on_drive("ci/base"):
        write("ci/gate.ini", f"baseline = {baseline}\nmax-stale = 0\n")
        profvet("check", "--config", "ci\\gate.ini", "ci\\base")
    report = json.loads(profvet("check", "--format", "sarif", on_drive("a b"), status=1).stdout)
    place = report["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]
    assert place["uri"] == f"file:///Z:{Path.cwd()}/a%20b"


@pytest.mark.parametrize("kind", ["zip", tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("name", [NAME, "größe"])
def test_a_member_keeps_its_name(kind, name):
    if kind == "zip":
        with zipfile.ZipFile("runs", "w") as archive:
            archive.writestr(name, "")
    else:
        with tarfile.open("runs", "w", format=kind, encoding="utf-8") as archive:
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    assert name in profvet("check", "runs", status=1).stdout


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_console_gets_colour_and_utf8(no_color):
    reader, screen = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([PROFVET, "größe"], stdin=screen, stdout=screen, stderr=screen, env=environment, check=False)
    os.close(screen)
    shown = read_terminal(reader).decode()
    assert '"größe"' in shown
    assert ("[1;31m" in shown) == (not no_color)


def test_a_pattern_beyond_the_limit_of_tre_is_refused():
    write("in", profile(1))
    assert "not-hot" in profvet("check", "in", "--require-hot", "x" * 2500, status=1).stdout
    assert "it is too long" in profvet("check", "in", "--require-hot", "x" * 3000, status=2).stderr


def test_what_windows_lacks_is_refused_by_name():
    write("runs/a", profile(1))
    assert "--consume works only on Linux" in run(PROFVET, "merge", "--consume", "runs", "-o", "sum", status=1).stderr
    assert os.listdir() == ["runs"]
    program, raw = CORPUS / "objects/pe64-dwarf.exe", CORPUS / "object-runs/pe64-dwarf.profraw"
    assert "DWARF" in run(PROFVET, "merge", "--debug-info", program, raw, "-o", "sum", status=1).stderr
