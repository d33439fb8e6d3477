"""How merge finds its inputs, weighs them, leaves them out and filters the sum."""

import os
from pathlib import Path

import pytest
from support.command import CORPUS, not_on_windows, profvet, write
from support.instr import as_text, counters_of, merged


@pytest.fixture(autouse=True)
def _inputs(neutral_environment):
    for name, count in {"a": 1, "b": 10, "two words": 100, "1,c": 1000}.items():
        write(name, as_text({"f": [count]}))
    write("bad", as_text({"f": [5000], "g": [1, 2]})[:-2])
    write("empty", "")


def test_weights():
    assert merged("--weighted-input=3,a", "-weighted-input", "2,1,c", "b") == {"f": [2013]}


@pytest.mark.parametrize("weighted", ["0,a", "-1,a", "1.5,a", "a", "3,", "18446744073709551616,a"])
def test_a_weight_is_a_positive_integer(weighted):
    assert "positive integer" in profvet("merge", f"--weighted-input={weighted}", "-o", "out", status=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        "a\n2,b\ntwo words\n1,c\n",
        "a\n2,b\ntwo words\n1,c",
        "a\r\n2,b\r\ntwo words\r\n1,c\r\n",
        "\ufeffa\n2,b\ntwo words\n1,c\n",
        "# runs\n\n  a\t\n2, b\n\ntwo words \n1,1,c\n\n",
    ],
)
def test_list(text):
    assert merged("-f", write("list", text)) == {"f": [1121]}
    assert merged("-f", "-", stdin=text) == {"f": [1121]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a\n0,b\n", "list:2:"),
        ("a\nabsent\n", "absent"),
        ("# nothing\n", "no input files"),
        ("a\rb\r", "CR"),
        ("a\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_bad_list(content, words):
    assert words in profvet("merge", "-f", write("list", content), "-o", "out", status=1).stderr


POSIX_QUOTING = not_on_windows("command/conventions_windows has the quoting of its response files")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("a --weighted-input=2,b 'two words'", marks=POSIX_QUOTING),
        '\ufeffa\r\n--weighted-input\r\n2,b\r\n\r\n"two words"\r\n',
        'a @inner "two words"\n',
        pytest.param("a @inner two\\ words\n", marks=POSIX_QUOTING),
    ],
)
def test_response_file(text):
    write("inner", "--weighted-input=2,b")
    assert merged(f"@{write('args', text)}") == {"f": [121]}


def test_bad_response_files():
    assert "include each other" in profvet("merge", f"@{write('loop', 'a @loop')}", "-o", "out", status=1).stderr
    assert "absent" in profvet("merge", "@absent", "-o", "out", status=1).stderr


def test_plain_inputs_come_before_weighted_and_listed_ones():
    write("longer", as_text({"f": [7, 7]}))
    assert merged("-f", write("list", "a"), "--weighted-input=2,b", "longer") == {"f": [7, 7]}
    assert merged("-f", write("list", "longer"), "--weighted-input=2,b") == {"f": [20]}


def test_directories_are_searched_to_any_depth():
    write("runs/one", as_text({"f": [1]}))
    write("runs/deep/.deeper/two.anything", as_text({"f": [2]}))
    os.symlink("../b", "runs/link")
    os.symlink("..", "runs/deep/loop")
    assert merged("runs") == {"f": [13]}
    assert merged("--weighted-input=2,runs") == {"f": [26]}


def test_an_empty_directory_is_an_error():
    os.mkdir("runs")
    assert "no input files" in profvet("merge", "runs", "-o", "out", status=1).stderr


def test_standard_input_is_read_once():
    assert merged("-", "a", stdin=as_text({"f": [5]})) == {"f": [6]}
    assert "only once" in profvet("merge", "-", "-", "-o", "out", status=1).stderr


def test_one_file_under_two_names_is_a_warning():
    os.symlink("a", "alias")
    assert "alias: warning[same-input]" in profvet("merge", "a", "alias", "-o", "out").stderr
    assert counters_of("out") == {"f": [2]}


def test_the_output_may_be_an_input():
    profvet("merge", "a", "-o", "out")
    assert profvet("merge", "out", "b", "-o", "out").stderr == ""
    assert counters_of("out") == {"f": [11]}


def test_an_earlier_output_in_an_input_directory_is_a_warning():
    write("runs/one", as_text({"f": [1]}))
    assert profvet("merge", "runs", "-o", "runs/out").stderr == ""
    assert "warning[output-among-inputs]" in profvet("merge", "runs", "-o", "runs/out").stderr


@pytest.mark.parametrize(
    ("mode", "inputs", "result"),
    [
        ("any", "a bad", None),
        ("any", "a empty", {"f": [1]}),
        ("any", "empty", {}),
        ("all", "bad a", {"f": [1]}),
        ("all", "bad", None),
        ("all", "a absent", None),
        ("warn", "bad", {}),
        ("warn", "a absent", None),
    ],
)
def test_failure_mode(mode, inputs, result):
    """A bad input adds nothing, not even its whole records, and a failure leaves the older output."""
    write("out", "older")
    done = profvet("merge", f"--failure-mode={mode}", *inputs.split(), "-o", "out", status=int(result is None))
    assert any(f"{name}:" in done.stderr for name in ("bad", "empty", "absent"))
    assert Path("out").read_text() == "older" if result is None else counters_of("out") == result


def test_sparse_keeps_a_name_if_any_of_its_records_ran():
    write("in", "idle\n1\n2\n0\n0\ntwice\n1\n1\n0\ntwice\n2\n1\n4\nbits\n1\n1\n0\n$1\n0x2\n")
    text = profvet("merge", "--sparse", "--text", "in").stdout
    assert [text.count(f"{name}\n# Func Hash") for name in ("idle", "twice", "bits")] == [0, 2, 1]
    assert "idle" in merged("--sparse=false", "in")


@pytest.mark.parametrize(
    ("options", "names"),
    [
        (["--function=read"], {"read", "reader", "thread"}),
        (["--function=^(read|main)$"], {"read", "main"}),
        (["--no-function=read"], {"main"}),
        (["--function=read", "--no-function=er$"], {"read", "thread"}),
        (["--function=absent"], set()),
    ],
)
def test_function_filters(options, names):
    write("in", as_text(dict.fromkeys(["read", "reader", "thread", "main"], (1,))))
    assert set(merged(*options, "in")) == names


def test_a_site_keeps_its_255_largest_values():
    write("in", "f\n1\n1\n1\n1\n1\n1\n300\n" + "".join(f"{size}:{size}\n" for size in range(1, 301)))
    done = profvet("merge", "--text", "in", "--verbose")
    assert "note[lost-data]" in done.stderr
    assert done.stdout.split()[-256:] == ["255", *(f"{size}:{size}" for size in range(300, 45, -1))]


def test_the_bytes_depend_on_neither_order_nor_threads():
    files = sorted(path for path in CORPUS.glob("*/*-ir.prof*") if path.suffix != ".txt")
    assert len(files) > 10
    outputs = {
        profvet("merge", "--llvm", 22, "-j", threads, *order, "-o", "-", binary=True).stdout
        for threads in (1, 3)
        for order in (files, files[::-1])
    }
    assert len(outputs) == 1
