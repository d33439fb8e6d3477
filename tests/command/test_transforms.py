"""Renaming, layouts, cold contexts and the size limit, where LLVM is no oracle."""

import json
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, write

LAYOUT = "--convert-sample-profile-layout"
LARGEST = 2**64 - 1


def merged(profile, *options, **expected):
    return profvet("merge", "--text", write("in", profile), *options, **expected)


def renamed(profile, lines, **expected):
    return merged(profile, "-r", write("map", lines), **expected)


@pytest.mark.parametrize("command", [("merge", "--text"), ("convert", "--to", "text")])
def test_renaming_keeps_contexts_checksums_and_vtables(command):
    before = "[a:1 @ b]:9:2\n 1: 9 a:4 c:3\n 1: vtables V:5 \n !CFGChecksum: 7\n !Attributes: 2\n"
    after = "[b:1 @ a]:9:2\n 1: 9 b:7\n 1: vtables W:5 \n !CFGChecksum: 7\n !Attributes: 2\n"
    done = profvet(*command, write("in", before), "-r", write("map", "a b\nb a\nc b\nV W\n"))
    assert (done.stdout, done.stderr) == (after, "")


def test_renamed_samples_conflict_as_in_a_merge():
    done = renamed("a:5:1\n 1: 5\n !CFGChecksum: 1\nb:9:1\n 1: 9\n !CFGChecksum: 2\n", "b a\n")
    assert done.stdout == "a:5:1\n 1: 5\n !CFGChecksum: 1\n"
    assert "warning[checksum-conflict]: a: skipped 1 record" in done.stderr


def test_an_md5_profile_is_renamed_and_stays_one():
    done = profvet("merge", FIELD / "sample-md5.extbin", "-r", write("map", "leaf twig\n"), "-o", "out")
    assert done.stderr == ""
    named = profvet("merge", "--text", "out", "--symbols", write("names", "work\ntwig\n")).stdout
    assert named == (FIELD / "sample.prof").read_text().replace("leaf", "twig")


def test_the_symbol_list_follows():
    profvet("merge", write("in", "f:1:1\n 1: 1\n"), "--prof-sym-list", write("list", "a\nb\nf\n"), "-o", "listed")
    done = profvet("convert", "listed", "--to", "json", "-r", write("map", "a z\nb f\n"))
    assert json.loads(done.stdout)["symbols"] == ["f", "z"]


def instrumented(first, second, vtable, targets):
    return (
        f":ir\n:temporal_prof_traces\n1\n1\n1\ncaller,{first},{second},\n\n"
        f"caller\n1\n1\n9\n2\n0\n1\n{targets}\n2\n1\n1\n{vtable}:9\n\n{first}\n5\n1\n6\n\n{second}\n5\n1\n3\n"
    )


def test_call_targets_vtables_and_traces_follow():
    before = instrumented("f", "g", "V", "2\nf:6\ng:3")
    done = merged(before, "--keep-vtable-symbols", "-r", write("map", "f h\ng h\nV W\n"))
    assert (done.stdout, done.stderr) == (
        merged(instrumented("h", "h", "W", "1\nh:9"), "--keep-vtable-symbols").stdout,
        "",
    )
    assert "W:9" in done.stdout


def test_a_renamed_target_that_a_site_lists_twice_is_added_up():
    done = merged(instrumented("f", "g", "V", "2\nf:6\nf:3"), "-r", write("map", "f h\n"))
    assert done.stdout == merged(instrumented("h", "g", "V", "1\nh:9")).stdout


@pytest.mark.parametrize(
    ("second", "sum_of_both", "finding"),
    [
        ("2\n3\n4", "1\n5", "count-conflict]: f: has 1 counter [5]"),
        (f"1\n{LARGEST - 3}", f"1\n{LARGEST - 2}", "overflow]"),
    ],
)
def test_renamed_counters_add_up_as_in_a_merge(second, sum_of_both, finding):
    done = renamed(f"f\n1\n1\n5\n\ng\n1\n{second}\n", "g f\n")
    assert done.stdout == merged(f"f\n1\n{sum_of_both}\n").stdout
    assert finding in done.stderr


@pytest.mark.parametrize("lines", ["a x\nb y", "\ufeffa x\r\n\r\n# b z\r\n  b\t y \r\n", "a x\nb y\na x\n"])
def test_the_map_is_read_as_people_save_it(lines):
    done = renamed("a:2:0\n 1: 2 b:2\n", lines)
    assert (done.stdout, done.stderr) == ("x:2:0\n 1: 2 y:2\n", "")


@pytest.mark.parametrize(
    ("lines", "status", "message"),
    [
        ("a x\n\nb\n", 1, 'map:3: error[syntax]: found 1 word in "b", expected OLD NEW'),
        ("name 1a 1b\n", 1, "map:1: error[syntax]: found 3 words"),
        ("a x\n".encode("utf-16"), 1, "save it as UTF-8"),
        ("a x\na y\n", 0, "map:2: warning[duplicate-record]: line 1 already renames a to x"),
        ("", 0, "map: warning[no-symbol-matched]: it has no line"),
        ("x a\n", 0, "warning[no-symbol-matched]"),
    ],
)
def test_faults_in_the_map_are_named(lines, status, message):
    done = renamed("a:2:0\n 1: 2\n", lines, status=status)
    assert message in done.stderr
    assert bool(done.stdout) == (status == 0)


def test_flattening_adds_up_vtables_and_keeps_a_functions_own_attributes():
    before = "f:9:0\n 1: g:4\n  1: 4\n  1: vtables V:4\n  !Attributes: 1\ng:2:0\n 1: 2\n 1: vtables V:2\n"
    assert merged(before, f"{LAYOUT}=flat").stdout == "f:9:4\n 1: 4 g:4\ng:6:6\n 1: 6\n 1: vtables V:6 \n"


def test_nesting_adds_a_context_to_the_callee_that_is_there():
    before = "[f]:10:1\n 1: 4 g:3\n 1: g:2\n  1: 2\n[f:1 @ g]:5:3\n 1: 5\n"
    assert merged(before, f"{LAYOUT}=nest").stdout == "f:12:1\n 1: 1\n 1: g:7\n  1: 7\n"


@pytest.mark.parametrize(
    ("profile", "layout"),
    [
        ("[f]:{0}:0\n[f:1 @ g]:5:0\n", "nest"),
        ("[f]:{0}:0\n[g:1 @ f]:5:0\n", "flat"),
        ("f:{0}:0\ng:5:0\n 1: f:5\n", "flat"),
    ],
)
def test_sums_saturate(profile, layout):
    done = merged(profile.format(LARGEST - 1), f"{LAYOUT}={layout}")
    assert done.stdout.startswith(f"f:{LARGEST}:")
    assert "warning[overflow]" in done.stderr


def chain(depth, lines):
    """The contexts that lead to one deep function, which has that many lines."""
    contexts = [f"f{i}" for i in range(depth)]
    text = "".join(f"[{':1 @ '.join(contexts[: i + 1])}]:1:0\n" for i in range(depth))
    return text + "".join(f" {line}: 1\n" for line in range(lines))


def test_nesting_stays_within_the_depth_limit():
    merged(chain(50, 1), f"{LAYOUT}=nest", "--max-depth=50", "-o", "out")
    profvet("check", "out", "--max-depth=50")
    assert "max-depth" in profvet("check", "out", "--max-depth=49", status=1).stdout


def test_base_profiles_stay_within_the_expansion_limit():
    words = (f"{LAYOUT}=nest", "--generate-merged-base-profiles", "--max-expansion=1", "-o", "out")
    assert "base profiles take more" in merged(chain(60, 30000), *words, status=1).stderr
    assert not Path("out").exists()


MANY = "".join(f"function{i}:{100 + i // 2}:1\n 1: {i}\n" for i in range(60))


@pytest.mark.parametrize("form", [["--text"], ["--binary"], ["--gcc"], [], ["--compress-all-sections", "--use-md5"]])
def test_the_hottest_functions_that_fit_are_kept(form):
    def names(path):
        return profvet("merge", "--text", path, "--symbols", "in").stdout.splitlines()[1::2]

    profvet("merge", write("in", MANY), *form, "-o", "whole")
    size = Path("whole").stat().st_size
    assert "lost-data" not in profvet("merge", "in", *form, f"--output-size-limit={size}", "-o", "out").stderr
    assert Path("out").read_bytes() == Path("whole").read_bytes()

    done = profvet("merge", "in", *form, f"--output-size-limit={size * 3 // 4}", "-o", "out")
    assert size * 5 // 8 < Path("out").stat().st_size <= size * 3 // 4
    kept = names("out")
    assert sorted(kept) == sorted(names("in")[: len(kept)])
    assert f"the coldest {60 - len(kept)} of 60 functions are left out" in done.stderr


def test_a_limit_that_nothing_fits_leaves_the_old_output():
    done = merged(MANY, "--output-size-limit=5", "-o", write("out", "old"), status=1)
    assert "even with only the hottest function" in done.stderr
    assert Path("out").read_text() == "old"


def test_a_refusal_to_write_is_given_once_under_a_size_limit():
    source = CORPUS / "sample-text" / "contexts.txt"
    done = profvet("convert", source, "--to", "binary", "--output-size-limit=99", "-o", "out", status=1)
    assert done.stderr.count("would-lose-data") == 1


@pytest.mark.parametrize(
    ("profile", "option"),
    [
        ("f\n1\n1\n5\n", "--output-size-limit=1"),
        ("f\n1\n1\n5\n", "--use-md5"),
        ("f\n1\n1\n5\n", "--zero-counter-threshold=0.5"),
        ("f:1:1\n 1: 1\n", "--sparse"),
        ("f:1:1\n 1: 1\n", "--sample-trim-cold-context"),
        ("[f]:1:1\n 1: 1\n", "--sample-frame-depth-for-cold-context=2"),
    ],
)
def test_an_option_with_no_effect_is_named(profile, option):
    done = merged(profile, option)
    assert f"[ignored-option]: {option.split('=')[0]} is for " in done.stderr
    assert done.stdout == merged(profile).stdout


def test_the_inputs_can_be_listed():
    write("runs/a", "")
    assert profvet("merge", "--weighted-input=3,runs", "b", "--dump-input-file-list").stdout == "1,b\n3,runs/a\n"
