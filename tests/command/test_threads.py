import shutil
import subprocess
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, PROFVET, profvet, run, write
from support.counts import counters


@pytest.fixture
def runs():
    """120 inputs of three programs, among them damaged, empty and conflicting ones."""
    sources = [FIELD / "tally-v10.profraw", FIELD / "program-a.profraw", CORPUS / "raw" / "v8-fe.profraw"]
    odd = {
        17: "cut-in-counters.profraw",
        40: "mismatch-b.proftext",
        41: "mismatch-a.proftext",
        99: "killed-empty.profraw",
    }
    for i in range(120):
        write(f"runs/{i:03}", (FIELD / odd[i] if i in odd else sources[i % 3]).read_bytes())
    return "runs"


@pytest.mark.parametrize("words", [["merge", "--salvage", "-o", "-"], ["check", "--format", "json"]])
def test_nothing_depends_on_the_number_of_threads(runs, words):
    results = [profvet(*words, runs, "-j", threads, binary=True, status=None) for threads in (1, 2, 4, 64)]
    assert results[0].stdout
    assert results[0].returncode in (0, 1)
    assert len({(done.returncode, done.stdout, done.stderr) for done in results}) == 1


def test_threads_share_the_work_within_large_inputs():
    text = write("large.proftext", "".join(f"f{i}\n# Func Hash:\n{i}\n1\n{i}\n\n" for i in range(6000)))
    for name in ("raw", "indexed"):
        profvet("convert", text, "--to", name, "-o", name)
    results = {profvet("merge", "--text", "indexed", text, "raw", text, "-j", threads).stdout for threads in (1, 2, 4)}
    (result,) = results
    assert "f5999\n# Func Hash:\n5999\n# Num Counters:\n1\n# Counter Values:\n23996\n" in result


@pytest.mark.parametrize(
    "words",
    [
        "convert raw --to indexed -o -",
        "repair raw -o -",
        "show --all-functions raw",
        "diff raw large.proftext",
        "overlap raw large.proftext",
        "order raw",
        "explain raw",
    ],
)
def test_every_command_that_reads_a_profile_takes_a_number_of_threads(words):
    text = write("large.proftext", "".join(f"f{i}\n# Func Hash:\n{i}\n1\n{i}\n\n" for i in range(6000)))
    profvet("convert", text, "--to", "raw", "-o", "raw")
    (result,) = {profvet(*words.split(), threads, binary=True).stdout for threads in ("-j1", "--num-threads=4")}
    assert result


def test_a_failure_ends_the_run_at_that_input(runs):
    write("runs/050", (FIELD / "sample.prof").read_bytes())
    done = profvet("merge", runs, "-j", 4, "--max-bad", 9, "-o", "out", status=1)
    assert done.stderr.splitlines()[-1].startswith("runs/050: error[mixed-kinds]")


def test_a_file_that_changes_while_it_is_read_is_never_a_signal():
    whole = (FIELD / "tally-v10.profraw").read_bytes() * 2000
    path = write("live.profraw", whole)
    command = [PROFVET, "merge", "-j", "2", "--failure-mode=warn", *[path] * 30, "-o", "out"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as merge:
        while merge.poll() is None:
            path.write_bytes(whole)
    assert merge.returncode == 0


def test_the_recipe_for_shards_gives_the_one_merge():
    if not shutil.which("parallel"):
        pytest.skip("GNU parallel is not installed")
    for i in range(25):
        write(f"profiles/{i}.profraw", (CORPUS / "raw" / f"v{10 + i % 2}-ir.profraw").read_bytes())
    page = (CORPUS.parent / "docs" / "performance.md").read_text()
    recipe = page.split("## Several machines")[1].split("```sh\n")[1].split("```")[0]
    run("bash", "-euo", "pipefail", "-c", f'PATH="{PROFVET.parent}:$PATH"\n' + recipe.replace("-N 1000", "-N 7"))
    assert len(list(Path("shards").iterdir())) == 4
    profvet("merge", "profiles", "-o", "at-once.profdata")
    assert counters("app.profdata") == counters("at-once.profdata")
    assert Path("app.profdata").read_bytes() == Path("at-once.profdata").read_bytes()
