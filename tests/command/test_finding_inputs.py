"""--include and --exclude, earlier outputs, and wildcards that no shell expanded."""

import json
import re
import shlex

import pytest
from support.command import CORPUS, ROOT, not_on_windows, profvet, run, write

RAW = (CORPUS / "raw/v10-ir.profraw").read_bytes()
NAMES = ["1.profraw", "deep/2.profraw", "deep/er/3.profraw", "deep/test.log", "test.log"]


@pytest.fixture(autouse=True)
def results(neutral_environment):
    for name in NAMES:
        write(f"results/{name}", RAW if name.endswith("raw") else "Running main()\n")


def chosen(*args):
    files = json.loads(profvet("check", "--format", "json", *args, status=None).stdout)["files"]
    return "".join(file["path"].rsplit("/")[-1][0] for file in files)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "123tt"),
        ("--include *.profraw", "123"),
        ("--include **/*.profraw", "123"),
        ("--include deep/**/[23].profraw", "23"),
        ("--include 1* --include 3*", "13"),
        ("--include *.profraw --exclude 2.*", "13"),
        ("--include deep/*.profraw", "23"),
        ("--include results/deep/er/*", "3"),
        ("--exclude deep/", "1t"),
        ("--exclude deep*", "123tt"),
        ("--exclude er/* --exclude *.log", "12"),
    ],
)
def test_patterns_mean_the_same_in_a_folder_and_an_archive(options, expected):
    run("tar", "--sort=name", "-cf", "in.tar", "results")
    for path in ("results", "./results/", "in.tar"):
        assert chosen(path, *options.split()) == expected


def test_a_named_file_is_not_filtered():
    assert chosen("results/1.profraw", "--exclude", "*") == "1"


def test_archives_in_a_folder():
    write("shards/notes.txt", "no profile")
    run("tar", "--sort=name", "-czf", "shards/a.tgz", "results")
    assert chosen("shards", "--include", "*.profraw") == "123"
    assert chosen("shards", "--include", "*.tgz") == "123tt"
    assert chosen("shards", "--include", "*.tgz", "--include", "*.profraw") == "123"
    assert chosen("shards", "--exclude", "*.tgz") == "n"


@pytest.mark.parametrize("command", ["merge -o sum", "merge --raw -o sum", "show", "diff results", "overlap results"])
def test_every_command_filters(command):
    profvet(*command.split(), "results", status=1)
    assert profvet(*command.split(), "results", "--exclude", "*.log").stderr == ""


def test_a_filter_that_leaves_nothing_fails():
    assert "--include" in profvet("check", "results", "--include", "*.raw", status=2).stderr


def test_configuration():
    write(".profvet.ini", "include = *.profraw\r\ninclude = Test_*\r\nexclude = 3*\r\n")
    assert chosen("results") == "12"
    assert chosen("results", "--include", "[23]*") == "2"
    assert chosen("results", "--exclude", "1*") == "2"


def test_merge_warns_once_of_an_earlier_output():
    profvet("merge", "results", "--include", "*.profraw", "-o", "results/old")
    assert profvet("merge", "results/old", "results/1.profraw", "-o", "sum").stderr == ""
    for output in ("sum", "results/old"):
        said = profvet("merge", "results", "--exclude", "*.log", "-o", output).stderr
        assert said.count("results/old: warning[output-among-inputs]") == 1


@not_on_windows("profvet.exe expands wildcards itself")
def test_an_unexpanded_wildcard_gets_a_hint():
    assert "wildcard was not expanded" in profvet("merge", "results/*.profraw", "-o", "sum", status=1).stderr
    assert "wildcard" not in profvet("check", "results/none", status=2).stderr
    profvet("check", write("a*", RAW))


def test_the_commands_of_the_page():
    run("tar", "--zstd", "-cf", "shard.tar.zst", "results")
    commands = re.findall(r"^profvet (.*)", (ROOT / "docs/inputs.md").read_text(), re.MULTILINE)
    assert commands
    for command in commands:
        profvet(*shlex.split(command))
