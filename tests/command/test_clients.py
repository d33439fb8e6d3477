"""The calls that build tools make, word for word, through a link named llvm-profdata."""

import re
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, ROOT, profvet, run, write
from support.instr import as_text, counters_in, counters_of

RAW = CORPUS / "raw" / "v10-fe.profraw"
INDEXED_MAGIC = b"\xfflprofi\x81"
SAMPLES = "main:300:2\n 1: 100\n 2: 150 leaf:150\n 3: inlined:50\n  1: 50\nleaf:40:15\n 1: 40\n"
# What Chromium's scripts search both streams for, to reject a file.
ALARMS = ("Counter overflow", "invalid profile created")


@pytest.fixture(autouse=True)
def link_and_inputs(neutral_environment):
    Path("llvm-profdata").symlink_to(PROFVET)
    for name in ("runs/a.profraw", "runs/deeper/b.profraw", "a.profclangr", "b.profclangr"):
        write(name, RAW.read_bytes())
    write("LIST", "runs/a.profraw\nruns/deeper/b.profraw\n")
    write("RSP", "runs/a.profraw\nruns/deeper/b.profraw\n")


def call(words, **options):
    return run("./llvm-profdata", *words.replace("FILES", "runs/a.profraw runs/deeper/b.profraw").split(), **options)


def runs(count, sparse):
    """The counters of that many runs. One function never ran."""
    counters = counters_in((CORPUS / "expected" / "raw" / "v10-fe.txt").read_text())
    assert counters["refund"] == [0, 0]
    return {name: [count * n for n in counts] for name, counts in counters.items() if any(counts) or not sparse}


CALLS = {
    "cargo-llvm-cov": "merge -sparse -f LIST -o OUT",
    "cargo-llvm-cov-any": "merge -sparse -f LIST -o OUT -failure-mode=any",
    "cargo-llvm-cov-flags": "merge -sparse -f LIST -o OUT -failure-mode=all -num-threads=2",
    "cargo-pgo-firefox-llvm-training": "merge -o OUT FILES",
    "rustc-and-older-cargo-pgo": "merge -o OUT runs",
    "grcov": "merge -f - -sparse -o OUT",
    "grcov-threads": "merge -f - -sparse -o OUT --num-threads 2",
    "chromium-coverage": "merge -o OUT -f LIST",
    "chromium-coverage-sparse": "merge -o OUT -sparse=true -f LIST",
    "chromium-pgo": "merge -o OUT --temporal-profile-max-trace-length 30000 FILES",
    "oss-fuzz-target": "merge -j=1 -sparse FILES -o OUT",
    "oss-fuzz-final-and-swiftpm": "merge -sparse FILES -o OUT",
    "bazel": "merge -output OUT FILES",
    "cpython": "merge -output=OUT a.profclangr b.profclangr",
    "fuchsia-any": "merge --sparse --output OUT --failure-mode=any @RSP",
    "fuchsia-all": "merge --sparse --output OUT --failure-mode=all --num-threads 2 @RSP",
    "toolchain-utils": "merge --output=OUT FILES",
    "toolchain-utils-instr": "merge --instr --output=OUT FILES",
}


@pytest.mark.parametrize("words", CALLS.values(), ids=CALLS)
def test_instrumentation_merge(words):
    done = call(words, stdin=Path("LIST").read_text())
    assert done.stdout + done.stderr == ""
    assert Path("OUT").read_bytes().startswith(INDEXED_MAGIC)
    assert counters_of("OUT") == runs(2, sparse="sparse" in words)


@pytest.mark.parametrize("sparse", ["", "--sparse"])
def test_chromium_and_firefox_convert_one_file(sparse):
    assert call(f"merge -o OUT {sparse} runs/a.profraw").stderr == ""
    assert counters_of("OUT") == runs(1, sparse)


@pytest.mark.parametrize(("limit", "length"), [("", 6), ("--temporal-profile-max-trace-length 3", 3)])
def test_chromium_orders_functions_by_their_traces(limit, length):
    for name in ("one", "two"):
        write(name, (CORPUS / "raw" / "v10-temporal.profraw").read_bytes())
    warnings = call(f"merge -o PROF {limit} one two").stderr
    assert not any(alarm in warnings for alarm in ALARMS)
    done = call("order PROF -o OUT")
    assert done.stdout + done.stderr == ""
    symbols = [line for line in Path("OUT").read_text().splitlines() if not line.startswith("#")]
    first_calls = ["main", "by_road", "needs_customs", "surcharge", "print_label", "by_air"]
    assert sorted(symbols) == sorted(first_calls[:length])


def test_chromium_tells_a_bad_file_by_the_exit_status():
    write("cut.profraw", RAW.read_bytes()[:300])
    call("merge -o OUT --sparse cut.profraw", status=1)
    assert not Path("OUT").exists()


def test_an_overflow_does_not_set_off_chromiums_alarms():
    write("large.txt", as_text({"f": [2**64 - 10]}))
    for words in ("merge -o OUT large.txt large.txt", f"merge -o OUT -weighted-input={2**63},runs/a.profraw"):
        done = call(words)
        assert "overflow" in done.stderr
        assert not any(alarm in done.stdout + done.stderr for alarm in ALARMS)


@pytest.mark.parametrize(
    "words", ["merge -sparse -f LIST -o OUT -failure-mode={}", "merge --sparse --output OUT --failure-mode={} @LIST"]
)
def test_failure_modes_of_cargo_llvm_cov_and_fuchsia(words):
    write("runs/a.profraw", RAW.read_bytes()[:300])
    write("OUT", "older")
    call(words.format("any"), status=1)
    assert Path("OUT").read_text() == "older"
    call(words.format("all"))
    assert counters_of("OUT") == runs(1, sparse=True)


def test_a_list_with_commas_in_paths_and_no_final_newline():
    paths = [write(name, RAW.read_bytes()).resolve() for name in ("one,two/a.profraw", "3,4/b.profraw")]
    write("LIST", f"{paths[0]}\n{paths[1]}")
    assert call("merge -sparse -f LIST -o OUT").stderr == ""
    assert counters_of("OUT") == runs(2, sparse=True)


def test_cargo_pgo_can_name_the_result_after_its_hash():
    call("merge -o OUT FILES")
    call("merge -o AGAIN runs/deeper/b.profraw runs/a.profraw -j=1")
    assert Path("OUT").read_bytes() == Path("AGAIN").read_bytes()


def test_fuzzbench_adds_to_its_own_output():
    call("merge -sparse runs/a.profraw -o OUT")
    call("merge -sparse OUT FILES -o OUT")
    assert counters_of("OUT") == runs(3, sparse=True)


def test_oss_fuzz_edits_text_by_line_position():
    call("merge -o PROF FILES")
    call("merge -j=1 -sparse PROF --text -o TXT")
    *records, rest = Path("TXT").read_text().split("\n\n")
    assert rest == ""
    counters = {}
    for record in records:
        name, hash_title, function_hash, count_title, count, values_title, *values = record.split("\n")
        assert (hash_title, count_title, values_title) == ("# Func Hash:", "# Num Counters:", "# Counter Values:")
        assert function_hash.isdigit()
        assert int(count) == len(values)
        counters[name] = [int(value) for value in values]
    assert counters == runs(2, sparse=True)
    write("TXT", Path("TXT").read_text().replace("# Counter Values:\n200\n\n", "# Counter Values:\n7\n\n"))
    call("merge -j=1 -sparse TXT -o OUT")
    assert counters_of("OUT") == counters | {"print_label": [7]}


def samples_times(factor):
    return re.sub(r"(?<=[: ])\d+(?=$|:\d| [a-z])", lambda count: str(factor * int(count[0])), SAMPLES, flags=re.M)


@pytest.mark.parametrize(
    ("words", "factor"),
    [
        ("merge -o OUT --sample a.profraw b.profraw", 2),  # LLVM's training names them so
        ("merge -o OUT a.profraw b.profraw", 2),  # Linux's AutoFDO guide
        ("merge -sample -output=OUT -weighted-input=75,a.profraw -weighted-input=25,b.profraw", 100),
        ("merge -sample -output=OUT -weighted-input=3,a.profraw -weighted-input=1,b.profraw --extbinary", 4),
        ("merge -sample a.profraw -output OUT", 1),
        ("merge -sample a.profraw -output OUT --extbinary", 1),
    ],
)
def test_sample_merge_and_the_text_that_chromeos_filters(words, factor):
    write("a.profraw", SAMPLES)
    write("b.profraw", SAMPLES)
    assert call(words).stderr == ""
    assert '"extbinary"' in profvet("check", "--format=json", "OUT").stdout
    assert call("merge -sample -text OUT -output TXT").stderr == ""
    assert Path("TXT").read_text() == samples_times(factor)


def test_fuchsia_correlates_by_build_id():
    data = ROOT / "tests" / "data" / "correlate"
    write("RSP", "\n".join(str(write(name, (data / "binary.profraw").read_bytes())) for name in ("one", "two")))
    build_id = call("show --binary-ids one").stdout.split()[-1]
    write(f"D/.build-id/{build_id[:2]}/{build_id[2:]}.debug", (data / "binary.elf").read_bytes())
    call("merge --sparse --output OUT --failure-mode=any --correlate=binary --debug-file-directory D @RSP")
    whole = counters_of(data / "whole.profraw")
    assert counters_of("OUT") == {name: [2 * n for n in counts] for name, counts in whole.items() if any(counts)} != {}


def test_fuchsias_debuginfod_is_refused_by_name():
    done = call("merge --sparse --output OUT --failure-mode=any --correlate=binary --debuginfod @RSP", status=1)
    assert "--debuginfod" in done.stderr
    assert "not support" in done.stderr
    assert not Path("OUT").exists()


@pytest.mark.parametrize("name", ["v10-fe", "v10-two-modules", "v10-correlated", "v10-continuous"])
def test_fuchsia_finds_only_hex_after_binary_ids(name):
    raw = write("FILE", (CORPUS / "raw" / f"{name}.profraw").read_bytes()).read_bytes()
    joined = run("sh", "-c", "./llvm-profdata show --binary-ids FILE 2>&1").stdout
    ids = joined.split("Binary IDs:")[1].split()
    assert len(ids) == (2 if name == "v10-two-modules" else 1)
    assert all(bytes.fromhex(build_id) in raw for build_id in ids)


def test_small_scripts_find_the_word_version():
    assert re.search(r"\bversion\b", call("--version").stdout)
