"""profvet overlap, on profiles small enough to work out. tests/toolchains compares it with llvm-profdata."""

import os
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, write
from support.instr import as_text

IR = CORPUS / "raw/v10-ir.profraw"
SAMPLES = CORPUS / "extbinary/llvm22-plain.prof"


def overlap(base, test, *options):
    return profvet("overlap", *options, write("base", base), write("test", test))


def figures(done):
    return dict(line.strip().rsplit(": ", 1) for line in done.stdout.splitlines() if ": " in line)


def test_counts_are_common_mismatched_or_only_in_the_test():
    base = as_text({"same": [30, 10], "edited": [40], "lost": [20]})
    test = as_text({"same": [20, 80], "edited": [30, 10], "gained": [60]})
    assert overlap(base, test, "--function=am").stdout.splitlines() == [
        "Function level:",
        "  Function: same (Hash=1)",
        "  # of edge counters overlap: 2",
        "  Edge profile overlap: 45.000%",
        "  Edge profile base count sum: 40",
        "  Edge profile test count sum: 100",
        "Profile overlap information for base_profile: base and test_profile: test",
        "Program level:",
        "  # of functions overlap: 1",
        "  # of functions mismatch: 1",
        "  # of functions only in test_profile: 1",
        "  Edge profile overlap: 20.000%",
        "  Mismatched count percentage (Edge): 20.000%",
        "  Percentage of Edge profile only in test_profile: 30.000%",
        "  Edge profile base count sum: 100",
        "  Edge profile test count sum: 200",
    ]


@pytest.mark.parametrize(("cutoff", "detailed"), [(5, 2), (6, 1), (10, 0)])
def test_value_cutoff_is_inclusive(cutoff, detailed):
    text = as_text({"a": [5], "b": [1, 9]})
    assert overlap(text, text, f"--value-cutoff={cutoff}").stdout.count("Function level:") == detailed


def test_values_pair_whatever_their_order():
    record = ":ir\nf\n1\n1\n1\n1\n1\n1\n2\n{}\n{}\n"
    found = figures(overlap(record.format("8:30", "16:10"), record.format("16:50", "8:50")))
    assert found["MemOP profile overlap"] == "75.000%"


def test_several_targets_outside_the_profile_pair_one_to_one():
    text = ":ir\nf\n1\n1\n1\n1\n0\n1\n2\n** External Symbol **:90\n** External Symbol **:10\n"
    assert figures(overlap(text, text))["IndirectCall profile overlap"] == "100.000%"


def test_marks_are_no_counts():
    found = figures(overlap(as_text({"f": [2**64 - 1, 0], "g": [4]}), as_text({"f": [4, 0], "g": [4]})))
    assert (found["Edge profile base count sum"], found["Edge profile overlap"]) == ("4", "50.000%")


def test_cs_chooses_the_sums_and_a_mixed_profile_gets_a_warning():
    text = f":csir\nf\n1\n1\n10\n\nf\n{2**60 + 1}\n1\n40\n"
    assert figures(overlap(text, text))["Edge profile base count sum"] == "10"
    done = overlap(text, text, "--cs")
    assert figures(done)["Edge profile base count sum"] == "40"
    assert "can pass 100%" in done.stderr


def test_samples_are_compared_down_into_callees():
    base = "f:100:0\n 1: 50\n 2: g:50\n  1: 50\n"
    test = "f:200:0\n 1: 100\n 2: g:50\n  1: 50\n 2: h:50\n  1: 50\n"
    done = overlap(base, test, "--similarity-cutoff=750001")
    found = figures(done)
    assert found["Whole program profile similarity"] == "75.000%"
    assert found["Whole program sample overlap"] == "50.000%"
    assert found["percentage of samples unique in test profile"] == "25.000%"
    assert (found["overlap hot blocks"], found["hot blocks unique in test profile"]) == ("2", "1")
    assert " ".join(done.stdout.splitlines()[-1].split()) == "100.00% 100.00% 75.00% 50.00% 0.00% 25.00% 100 200 f"
    assert "Function-level" not in overlap(base, test, "--similarity-cutoff=750000").stdout


@pytest.mark.parametrize("name", ["plain", "contexts"])
def test_md5_name_pairs_with_the_name_that_it_stands_for(name):
    named = CORPUS / f"extbinary/llvm22-{name}.prof"
    profvet("merge", "--extbinary", "--use-md5", named, "-o", "md5")
    assert figures(profvet("overlap", named, "md5"))["Whole program profile similarity"] == "100.000%"


def test_profile_without_counts_is_named():
    assert overlap(as_text({"f": [1]}), as_text({"f": [0]})).stdout == "Sum of edge counts for profile test is 0.\n"
    assert overlap("f:0:0\n 1: 0\n", "f:1:0\n 1: 1\n").stdout == "Sum of sample counts for profile base is 0.\n"


def test_report_goes_to_the_output():
    assert profvet("overlap", IR, IR, "-o", "out").stdout == ""
    assert Path("out").read_text() == profvet("overlap", IR, IR).stdout


@pytest.mark.parametrize(("option", "file"), [("--cs", SAMPLES), ("--similarity-cutoff=1", IR)])
def test_option_of_the_other_family_is_named(option, file):
    assert f"{option.split('=')[0]} has no effect" in profvet("overlap", option, file, file).stderr


@pytest.mark.parametrize("command", ["overlap", "diff"])
def test_list_stands_for_a_side_in_its_place(command):
    write("one", as_text({"f": [1000]}))
    write("list", "one\n6,one\n")
    for args, sums in [(("-f", "list", "one"), [7, 1]), (("one", "-f=list"), [1, 7]), (("-f", "list") * 2, [7, 7])]:
        words = profvet(command, *args).stdout.split()
        assert [int(word) // 1000 for word in words if word in ("1000", "7000")][:2] == sums


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((IR,), "two profiles"),
        (("-", "-"), "only once"),
        ((IR, "absent"), "No such file"),
        ((IR, FIELD / "cut-in-counters.profraw"), "[truncated]"),
        ((IR, SAMPLES), "samples cannot be compared"),
        ((IR, CORPUS / "raw/v10-fe.profraw"), "mean different things"),
        ((SAMPLES, CORPUS / "extbinary/llvm22-probes.prof"), "mean different things"),
        ((SAMPLES, CORPUS / "extbinary/llvm22-contexts.prof"), "mean different things"),
        (("--sample", IR, IR), "[mixed-kinds]"),
    ],
)
def test_failure_exits_with_1_and_leaves_nothing(args, words):
    assert words in profvet("overlap", *args, "-o", "out", status=1).stderr
    assert os.listdir() == []
