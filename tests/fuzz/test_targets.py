"""What the fuzz targets rest on: counted steps, the scratch folder, and the seeds and tickets of the command target."""

import importlib
import os
import re
import signal
import sys
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, ROOT, profvet, run, write

sys.path.insert(0, str(ROOT / "fuzz"))
seeds = importlib.import_module("seeds.make_seeds")

BUILT = PROFVET.parent / "fuzz"


@pytest.mark.parametrize(("work", "size"), [("pairs", 9000), ("endless", 9), ("strlen", 200_000), ("memmove", 200_000)])
def test_work_out_of_proportion_is_a_finding(work, size):
    done = run(BUILT / "fuzz-slow", write("input", work + "x" * size), status=-signal.SIGABRT)
    assert "property failed: work is in proportion to the input" in done.stderr


@pytest.mark.parametrize("content", ["linear" + "x" * 3_000_000, "pairs" + "x" * 100], ids=["linear", "small"])
def test_other_work_is_none(content):
    assert run(BUILT / "fuzz-slow", write("input", content)).stdout == "replayed 1 input\n"


def commands_run(*inputs, before=()):
    """The words and the exit code of each input."""
    Path("scratch").mkdir(exist_ok=True)
    env = os.environ | {"PROFVET_SHOW_COMMAND": "1", "TMPDIR": str(Path("scratch").resolve())}
    if before:
        env["ASAN_OPTIONS"] = "detect_leaks=0"  # which cannot work under strace
    shown = run(*before, BUILT / "fuzz-command", *inputs, env=env).stderr
    return [(words.split(), int(code)) for words, code in re.findall(r"^#!\S+ (.*)exited with (\d+)$", shown, re.M)]


def test_each_seed_ends_as_its_line_says():
    rows = list(seeds.command_rows())
    found = commands_run(*(CORPUS / "commands" / name for name, _, _ in rows))
    assert {row[0]: code for row, (_, code) in zip(rows, found, strict=True)} == {name: code for name, code, _ in rows}


def test_tickets_reach_every_subcommand_and_option():
    subcommands = re.findall(r"^  (\w+)", profvet("--help").stdout, re.M)
    picked = commands_run(*(write(f"command/{n}", f"#!profvet\n%{n}\n--version") for n in range(200)))
    assert {words[0] for words, _ in picked} == set(subcommands)
    for name in subcommands:
        scripts = ["\n".join(["#!profvet", name, "--version", *(f"%{n}.{k}" for k in range(60))]) for n in range(24)]
        picked = commands_run(*(write(f"{name}/{n}", script) for n, script in enumerate(scripts)))
        offered = re.findall(r"^  (?:-\w, )?(--[\w-]+)", profvet(name, "--help").stdout, re.M)
        assert offered
        assert set(offered) <= {word.partition("=")[0] for words, _ in picked for word in words}


def test_no_path_leads_out_of_the_scratch_folder():
    profile = (CORPUS / "raw" / "v10-ir.profraw").read_bytes()
    outside = write("outside/kept.profraw", profile).resolve()
    scripts = [
        script
        for path in (outside, "../../outside/kept.profraw", "d/../../../outside/kept.profraw", "/../../outside")
        for script in (
            f"check {path}",
            f"check @{path}",
            f"check a --binary {path}",
            f"merge --consume {path} -o sum",
            f"convert a --to text -o {path} --allow-loss",
            f"convert a --to text -o link/outside/new >link:../.. >link:{outside.parents[1]}",
        )
    ]
    lines = ["\n".join(["#!profvet", *script.split(), "<a d/a"]).replace(":", " ") for script in scripts]
    inputs = [write(f"in/{n}", text.encode() + seeds.SEPARATOR + profile) for n, text in enumerate(lines)]
    inputs.append(write("in/put", f"#!profvet\nrules\n<{outside}2 ../../outside/new\n=NEXT=\nx"))
    found = commands_run(*inputs, CORPUS / "commands", before=["strace", "-f", "-s999", "-e", "trace=%file", "-olog"])
    assert [words for words, code in found[: len(scripts)] if code == 0 and "--consume" not in words] == []
    assert [path.read_bytes() for path in outside.parent.iterdir()] == [profile]
    assert not list(Path("scratch").iterdir())

    calls = Path("log").read_text().partition("profvet-fuzz-")[2].splitlines()[1:]
    paths = {path for call in calls for path in re.findall(r'(?:(?<!symlink)\(|AT_FDCWD, )"([^"]+)"', call)}
    scratch = Path("scratch").resolve()
    ours = (f"{scratch}/profvet-fuzz-", "in/", str(CORPUS / "commands"))
    # realpath looks at each folder on the way, and the C library at its own files.
    of_libc = re.compile(r"/(proc|sys)\b|/usr/(lib|share)/.*(locale|gconv|zoneinfo)|/etc/localtime")
    strays = {p for p in paths if not p.startswith(ours) and not of_libc.match(p) and not scratch.is_relative_to(p)}
    assert len(paths) > 100
    assert not strays
