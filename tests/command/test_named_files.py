"""What all commands do alike with the files that they are given."""

from pathlib import Path

import pytest
from support.command import FIELD, ROOT, profvet, write

CORRELATE = ROOT / "tests/data/correlate"
SUMMING = ["show", "order", "overlap raw", "diff raw"]


@pytest.fixture(autouse=True)
def files():
    for name in ("raw", "runs/1", "runs/2"):
        write(name, (FIELD / "tally-v10.profraw").read_bytes())
    write("samples", (FIELD / "sample.prof").read_bytes())
    write("app", (CORRELATE / "binary.elf").read_bytes())
    write("names", "old new\n")
    write("list", "runs/1\nruns/2\n")


@pytest.mark.parametrize(
    "words",
    [
        "show raw -o raw",
        "order raw -o ./raw",
        "order runs -o runs/2",
        "order -f list -o list",
        "overlap raw runs -o raw",
        "overlap raw -f list -o runs/1",
        "show --debug-info app -o app",
        "merge raw --debug-info app -o app",
        "merge raw --binary-file app -o out --report app",
        "merge -f list -o list",
        "merge raw -r names -o names",
        "merge raw --supplement-instr-with-sample samples -o samples",
        "convert samples --to text --symbols names -o names",
        "convert samples --to extbinary --prof-sym-list names -o names",
        "repair runs/1 --like raw -o raw",
    ],
)
def test_no_output_replaces_a_file_that_it_cannot_stand_for(words):
    target = Path(words.split()[-1])
    before = target.read_bytes()
    done = profvet(*words.split(), status=2 if words.startswith(("convert", "repair")) else 1)
    assert "the output would replace it" in done.stderr
    assert target.read_bytes() == before


@pytest.mark.parametrize("words", ["order raw -o", "overlap raw raw -o", "show raw -o", "merge raw -o out --report"])
def test_an_output_needs_a_name(words):
    assert "the output's name is empty" in profvet(*words.split(), "", status=1).stderr


@pytest.mark.parametrize("name", ["debug-info", "binary-file", "correlate", "r", "supplement-instr-with-sample"])
def test_an_empty_value_counts_as_not_given(name):
    done = profvet("merge", "--text", "raw", f"--{name}=")
    plain = profvet("merge", "--text", "raw")
    assert (done.stdout, done.stderr) == (plain.stdout, plain.stderr)


def test_a_second_file_is_not_taken_in_place_of_the_first():
    assert "takes one file" in profvet("merge", "--text", "raw", "-r", "names", "-r", "list", status=1).stderr


def test_a_binary_cannot_come_from_standard_input():
    done = profvet("merge", "--text", "samples", "--symbols", "-", stdin=Path("app").read_bytes(), status=1)
    assert "must be a regular file" in done.stderr


@pytest.mark.parametrize("command", SUMMING)
def test_an_empty_file_among_others_is_passed_over(command):
    whole = profvet(*command.split(), "runs").stdout
    write("runs/0", "")
    write("runs/3", "")
    done = profvet(*command.split(), "runs")
    assert done.stdout == whole
    assert done.stderr.count("warning[empty-file]") == 2


@pytest.mark.parametrize("command", SUMMING)
def test_empty_files_alone_are_an_error(command):
    write("killed/0", "")
    write("killed/1", "")
    assert "error[empty-file]" in profvet(*command.split(), "killed", status=1).stderr


def test_show_adds_up_a_list():
    whole = profvet("show", "runs").stdout
    assert whole != profvet("show", "raw").stdout
    assert profvet("show", "-f", "list").stdout == whole
    assert profvet("show", "-f", "-", stdin="2,raw\n").stdout == whole


@pytest.mark.parametrize("option", ["--profile-version", "--show-sec-info-only"])
def test_a_sum_has_no_version_and_no_sections(option):
    assert f"{option} needs one file" in profvet("show", "runs", option, status=1).stderr


@pytest.mark.parametrize(
    "words",
    [
        "merge --text raw --binary-file=app",
        "convert --to text samples --binary-file=app",
        "merge --text raw --correlate=binary --debug-file-directory=runs",
        "merge --text samples --temporal-profile-max-trace-length=3",
        "merge --text samples --temporal-profile-trace-reservoir-size=3",
        "merge --text samples --fs-discriminator-pass=Base",
        "merge --text samples --convert-sample-profile-layout=nest",
        "merge --text samples --symbols=names",
        "merge --text samples --symbols=names --sparse",
    ],
)
def test_an_option_without_effect_is_named(words):
    option = words.split()[-1].partition("=")[0]
    assert f"warning[ignored-option]: {option}" in profvet(*words.split()).stderr


def test_a_raw_merge_of_correlated_runs_asks_for_no_binary():
    assert profvet("merge", "--raw", CORRELATE / "binary.profraw", "-o", "out").stderr == ""
