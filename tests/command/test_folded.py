"""convert --to folded."""

import json
import re

import pytest
from support.command import CORPUS, ROOT, profvet, write
from support.reports import instr


def folded(path, *args):
    return profvet("convert", path, "--to", "folded", *args).stdout.splitlines()


def test_a_callee_is_taken_out_of_its_caller():
    write("p", "main:100:0\n 1: 10 t:10\n 2: _Z1fv:60\n  1: 20\n  2: g:40\n   1: 40\n 3: _Z1fv:30\n  1: 30\n")
    assert folded("p") == ["main 10", "main;f() 50", "main;f();g 40"]


def test_contexts_that_differ_only_in_their_lines_add_up():
    write("p", "[main:1 @ f]:10:0\n 1: 10\n[main:2 @ f]:5:0\n 1: 5\n[main]:0:0\n 1: 0\n[main:1 @ f:1 @ f]:2:0\n 1: 2\n")
    assert folded("p") == ["main;f 15", "main;f;f 2"]


def test_a_callee_that_was_copied_into_its_function_counts_once():
    nested = "main:30:0\n 1: 10\n 2: f:20\n  1: 20\n  !Attributes: 4\n"
    assert folded(write("p", nested + "f:25:0\n 1: 25\n")) == ["f 25", "main 10"]
    assert folded(write("p", nested)) == ["main 10", "main;f 20"]


def test_an_instrumented_function_is_one_frame():
    instr("p", {"src/a.cc;_ZL4stepv": [1, 2], ("f", 1): [3], ("f", 2): [4], "idle": [0]})
    assert folded("p") == ["f 7", "src/a.cc:step() 3"]
    assert folded("p", "--function", "^f$") == ["f 7"]


def test_one_stage_of_context_sensitive_pgo_is_counted():
    second = {("f", 1 << 60): [9]}
    assert folded(instr("p", {"f": [4]} | second, "csir")) == ["f 4"]
    assert folded(instr("p", second, "csir")) == ["f 9"]


def test_a_name_forges_no_frame_line_or_count():
    instr("p", {"aQb 1": [1], "c;d;e": [2], "f\x1b[0m": [3], "Zg": [4], "h 1.5": [5], "i j": [6]})
    write("r", "Zg #g\n")
    assert folded("p", "-r", "r") == [r"\x23g 4", r"aQb\x201 1", "c:d:e 2", r"f\x1b[0m 3", r"h\x201.5 5", "i j 6"]
    write("s", "aQb:7:0\n 1: 7\n")
    profvet("convert", "s", "--to", "binary", "-o", "s.bin")
    with open("s.bin", "rb") as file:
        write("broken", file.read().replace(b"aQb", b"a\nb"))
    assert folded("broken") == [r"a\x0ab 7"]


@pytest.mark.parametrize("folder", ["indexed", "extbinary"])
def test_real_profiles_give_no_more_than_their_total(folder):
    exact = 0
    for path in sorted((CORPUS / folder).iterdir()):
        total = int(json.loads(profvet("diff", "--format", "json", path, path).stdout)["base"]["total_count"])
        stacks = [line.rsplit(" ", 1) for line in folded(path, "--allow-loss")]
        assert len(dict(stacks)) == len(stacks), path
        counted = sum(int(count) for _, count in stacks)
        assert counted <= total, path
        exact += counted == total
    assert exact


def test_an_output_past_the_limit_is_refused_whole():
    callees = "".join(f" {i}: c{i}:1\n  1: 1\n" for i in range(1, 20001))
    write("p", "f" * 100000 + ":20000:0\n" + callees)
    done = profvet("convert", "p", "--to", "folded", status=1)
    assert "error[limit]" in done.stderr
    assert done.stdout == ""


def test_it_never_replaces_its_input():
    before = instr("p", {"f": [1]}).read_text()
    profvet("convert", "p", "--to", "folded", "-o", "p", status=2)
    with open("p") as file:
        assert file.read() == before
    assert "no format version" in profvet("convert", "p", "--to", "folded", "--format-version", 1, status=2).stderr


def test_the_example_in_the_manual():
    page = (ROOT / "docs/folded.md").read_text()
    text, command, output = re.search(r"\$ cat app.prof\n(.*?)\$ profvet (.*?)\n(.*?)```", page, re.DOTALL).groups()
    write("app.prof", text)
    assert profvet(*command.split()).stdout == output
