"""What each command does with the memory profile of an indexed file."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support.command import CORPUS, ROOT, profvet, write

SECTIONS = CORPUS / "memprof-section"
ALONE, WITH_COUNTS, WITH_DATA, FULL = (
    SECTIONS / f"{name}.profdata" for name in ("v3-llvm22", "v3-counts", "v4-data", "v4-full-schema")
)
TABLES = CORPUS / "sources" / "tables.yaml"
HINT_FIELDS = ["AllocCount", "TotalSize", "TotalLifetime", "TotalLifetimeAccessDensity"]


def as_json(path, *options):
    return json.loads(profvet("convert", path, "--to=json", *options).stdout)


def memory_of(path, *options):
    return as_json(path, *options)["memory"]


def fields_of(path):
    return next(list(site["statistics"]) for record in memory_of(path)["records"] for site in record["allocations"])


def diff(base, new):
    return json.loads(profvet("diff", "--format=json", base, new).stdout)


def test_check_reports_both_parts():
    assert (
        "IR-level, 3 functions, total count 12, memory profile of 4 functions" in profvet("check", WITH_COUNTS).stdout
    )
    assert json.loads(profvet("check", "--format=json", ALONE).stdout)["files"][0]["memory_records"] == 4


def test_thresholds_count_records_and_bytes_where_there_are_no_counts():
    profvet("check", "--min-functions=4", "--min-total-count=332", ALONE)
    assert "[too-few-counts]" in profvet("check", "--min-total-count=333", ALONE, status=1).stdout
    assert "memory profile without any" in profvet("check", "--require-hot=main", ALONE, status=1).stdout


def test_a_memory_profile_mixes_with_any_counts():
    counts = [CORPUS / "raw" / f"v10-{kind}.profraw" for kind in ("ir", "fe")]
    for one in counts:
        assert "mixed-inputs" not in profvet("check", ALONE, one).stdout
    assert "thresholds count only the IR-level ones" in profvet("check", ALONE, *counts).stdout


def test_a_memory_profile_leaves_the_version_of_front_end_counts_alone():
    """Clang picks its hash function by that version."""
    write("old.proftext", f"f\n{15 << 60}\n1\n1\n")
    profvet("convert", "old.proftext", "--to=indexed", "--llvm=19", "-o", "old")
    assert profvet("merge", ALONE, "old", "-o", "out").stderr == ""
    assert as_json("out")["version"] == 12


def test_the_command_that_check_suggests_mends_the_file():
    shutil.copy(SECTIONS / "v0-llvm16.profdata", "old")
    command = shlex.split(
        re.search("to mend it: profvet (.*)", profvet("check", "--llvm=22", "old", status=1).stdout)[1]
    )
    profvet(*command)
    profvet("check", "--llvm=22", "--for-compiler", command[-1])


def test_explain_names_every_byte_of_the_section():
    listing = profvet("explain", WITH_DATA).stdout
    for words in ("MemProf version = 4", "schema tag = 5; TotalSize", "a jump to word", "AccessCount = 300"):
        assert words in listing


def test_convert_keeps_every_field_and_merge_keeps_four():
    profvet("convert", FULL, "--to=indexed", "-o", "converted")
    assert profvet("merge", FULL, "-o", "merged").stderr == ""
    profvet("merge", "--memprof-full-schema", FULL, "-o", "full")
    assert fields_of("converted") == fields_of("full") == fields_of(FULL)
    assert len(fields_of(FULL)) == 26
    assert fields_of("merged") == HINT_FIELDS


@pytest.mark.parametrize("path", sorted(SECTIONS.iterdir()), ids=lambda path: path.stem)
def test_a_merge_of_one_file_keeps_its_version_and_content(path):
    assert profvet("merge", path, "-o", "out").stderr == ""
    assert memory_of("out")["version"] == memory_of(path)["version"]
    assert diff(path, "out")["overlap_percent"] == 100


def test_a_version_without_callees_is_refused_by_convert_and_warned_of_by_merge():
    refused = profvet("convert", WITH_DATA, "--to=indexed", "--memprof-version=3", "-o", "out", status=1).stderr
    assert refused.count("error[would-lose-data]") == 2
    assert not Path("out").exists()
    assert profvet("merge", WITH_DATA, "--memprof-version=3", "-o", "out").stderr.count("warning[lost-data]") == 2
    assert memory_of("out")["version"] == 3


def test_clang_16_needs_more_than_the_four_statistics():
    assert "clang 16 takes none as cold" in profvet("merge", TABLES, "--llvm=16", "-o", "out").stderr
    assert "as cold" not in profvet("merge", TABLES, "--llvm=17", "-o", "out").stderr


@pytest.mark.parametrize(
    ("options", "warns"),
    [("", True), ("--llvm=15", False), ("--llvm=16", False), ("--llvm=17", True), ("--llvm=22", True)],
)
@pytest.mark.parametrize("command", ["merge", "convert --to=indexed"])
def test_a_missing_density_is_warned_of_where_the_compiler_judges_by_it(command, options, warns):
    frame = "{Function: f, LineOffset: 1, Column: 1, IsInlineFrame: false}"
    block = "{AllocCount: 1, TotalSize: 8, MinSize: 8, TotalLifetime: 900000, MinLifetime: 900000}"
    site = f"{{Callstack: [{frame}], MemInfoBlock: {block}}}"
    write("old.yaml", f"---\nHeapProfileRecords: [{{GUID: f, AllocSites: [{site}]}}]\n")
    said = profvet(*command.split(), "old.yaml", *options.split(), "-o", "out").stderr
    assert ("will take them as cold" in said) == warns


def test_a_site_that_only_the_outer_function_lists_counts_once():
    def site(size, *names):
        inlined = [name != names[-1] for name in names]
        frames = [
            {"Function": name, "LineOffset": 1, "Column": 1, "IsInlineFrame": flag}
            for name, flag in zip(names, inlined, strict=True)
        ]
        return {"Callstack": frames, "MemInfoBlock": {"AllocCount": 1, "TotalSize": size}}

    repeated = site(20, "inner", "main")
    records = [
        {"GUID": "main", "AllocSites": [repeated]},
        {"GUID": "inner", "AllocSites": [site(1, "inner"), repeated]},
        {"GUID": "outer", "AllocSites": [site(300, "inner", "outer")]},
    ]
    write("heap.yaml", f"---\n{json.dumps({'HeapProfileRecords': records})}\n")
    assert profvet("convert", "heap.yaml", "--to=folded").stdout == "inner 1\nmain;inner 20\nouter;inner 300\n"
    profvet("merge", "heap.yaml", "-o", "out")
    assert memory_of("out")["total_bytes"] == "321"


@pytest.mark.parametrize("option", ["--json", "--show-format=json"])
def test_show_does_not_answer_a_request_for_json_with_yaml(option):
    done = profvet("show", "--memory", option, ALONE, status=1)
    assert done.stdout == ""
    assert "convert --to json" in done.stderr


def test_show_does_not_warn_of_the_counts_that_it_leaves_out():
    done = profvet("show", "--memory", WITH_COUNTS)
    assert "HeapProfileRecords" in done.stdout
    assert done.stderr == ""


def test_options_without_a_memory_profile_are_warned_of():
    counts = CORPUS / "raw" / "v10-ir.profraw"
    assert "[ignored-option]" in profvet("merge", "--memprof-version=4", counts, "-o", "out").stderr
    assert "memory" not in as_json("out")


def test_text_does_not_drop_it_in_silence():
    assert "[would-lose-data]" in profvet("convert", WITH_COUNTS, "--to=text", status=1).stderr
    assert "[lost-data]" in profvet("merge", "--text", WITH_COUNTS, "-o", "out").stderr


def test_the_result_does_not_depend_on_threads():
    inputs = [WITH_COUNTS, TABLES, CORPUS / "raw" / "v10-ir.profraw", ALONE, WITH_DATA]
    outputs = {
        profvet("merge", f"-j{threads}", *inputs, "-o", "out") and Path("out").read_bytes() for threads in (1, 4)
    }
    assert len(outputs) == 1
    assert memory_of("out")["total_bytes"] == str(2 * (332 + 5120))


def test_consuming_adds_to_the_output_and_keeps_its_fields():
    for _ in range(2):
        write("runs/run.profdata", FULL.read_bytes())
        profvet("merge", "--consume", "runs", "-o", "out")
        assert not list(Path("runs").iterdir())
    assert memory_of("out")["total_bytes"] == "664"
    assert fields_of("out") == fields_of(FULL)


def test_a_stripped_copy_is_not_alike():
    profvet("merge", "--text", WITH_COUNTS, "-o", "stripped")
    report = diff(WITH_COUNTS, "stripped")
    assert (report["overlap_percent"], report["memory"]["stale_bytes"]) == (0, "332")
    assert "(gone)" in profvet("diff", WITH_COUNTS, "stripped").stdout
    assert "Allocation contexts" in profvet("diff", "--format=markdown", WITH_COUNTS, "stripped").stdout
    for option, rule in (("--min-overlap=1", "low-overlap"), ("--max-stale=99", "stale-profile")):
        assert f"[{rule}]" in profvet("check", "--baseline", WITH_COUNTS, option, "stripped", status=1).stdout


def test_diff_sees_a_context_that_is_no_longer_cold():
    write("warm.yaml", TABLES.read_text().replace("TotalLifetime: 900000", "TotalLifetime: 9"))
    memory = diff(WITH_DATA, "warm.yaml")["memory"]
    assert memory["overlap_percent"] == 20
    assert [(change["context"], change["change"]) for change in memory["changes"]] == [
        ("load_table:1:9 < main:2:3", "no longer cold")
    ]


def test_diff_sees_lost_callees_and_data_accesses():
    profvet("merge", WITH_DATA, "--memprof-version=3", "-o", "out")
    memory = diff(WITH_DATA, "out")["memory"]
    assert (memory["contexts"]["overlap_percent"], memory["overlap_percent"]) == (100, 0)
    assert memory["call_sites"]["base"]["alone"] == 1


def test_repair_keeps_the_counts_and_the_whole_records():
    write("cut", WITH_COUNTS.read_bytes()[:1200])
    assert "and a memory profile of 1 function" in profvet("repair", "cut", "-o", "out").stderr
    assert "total count 12" in profvet("check", "out").stdout
    assert "nothing was dropped" in profvet("repair", FULL, "-o", "out").stderr
    assert fields_of("out") == fields_of(FULL)


def test_folded_output_is_bytes_by_stack():
    write("names.txt", "main\nfill_shelf\nstack_shelves\nnew_box\n")
    done = profvet("convert", ALONE, "--to=folded", "--symbols=names.txt")
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        "main;fill_shelf;new_box 300",
        "main;stack_shelves;fill_shelf;new_box 16",
        "main;stack_shelves;stack_shelves;fill_shelf;new_box 16",
    ]
    assert "--memory" in profvet("convert", WITH_COUNTS, "--to=folded", status=1).stderr
    assert profvet("convert", WITH_COUNTS, "--to=folded", "--memory", "--symbols=names.txt").stdout == done.stdout


def test_names_of_another_program_are_warned_of():
    write("names.txt", "other\n")
    assert "[no-symbol-matched]" in profvet("convert", ALONE, "--to=folded", "--symbols=names.txt").stderr


def test_filters_take_the_names_of_the_counts_or_a_whole_name():
    assert [record["name"] for record in memory_of(WITH_COUNTS, "--function=^stack")["records"]] == ["stack_shelves"]
    assert len(memory_of(ALONE, "--function=new_box")["records"]) == 1
    assert len(memory_of(ALONE, "--no-function=new_box")["records"]) == 3


def test_renaming_gives_what_the_renamed_program_would():
    write("map", "load_table read_table\n")
    write("renamed.yaml", TABLES.read_text().replace("load_table", "read_table"))
    profvet("merge", "-r", "map", WITH_DATA, "-o", "ours")
    profvet("merge", "renamed.yaml", "--format-version=13", "-o", "expected")
    assert Path("ours").read_bytes() == Path("expected").read_bytes()


@pytest.mark.parametrize("content", [b"CTXP\1\0\0\0", b"Contexts:\n  - Guid: 1\n    Counters: [ 1 ]\n"])
def test_a_contextual_profile_is_refused_by_name(content):
    write("input", content)
    assert re.search(r"\[unsupported-format\].*contextual", profvet("check", "input", status=1).stdout)


def test_the_commands_of_the_manual_work():
    """tests/toolchains runs the first block, which needs clang."""
    shutil.copy(ALONE, "heap.profdata")
    shutil.copy(FULL, "old.profdata")
    shutil.copy(CORPUS / "raw" / "v10-ir.profraw", "counts.profraw")
    shutil.copy(CORPUS / "objects" / "elf64.elf", "app")
    block = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "memprof.md").read_text(), re.DOTALL)[1]
    for line in block.splitlines():
        assert profvet(*shlex.split(line, comments=True)[1:]).stderr == ""
    assert memory_of("all.profdata")["total_bytes"] == "332"
    assert Path("heap.folded").read_text().startswith("main;")
