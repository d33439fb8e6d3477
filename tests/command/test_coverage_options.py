"""The options of export and report that llvm-cov lacks, and the link named llvm-cov."""

import os
import re
import struct
import tarfile
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, profvet, run, write
from support.mapping import MAPPINGS, RUNS, Unit, elf

APP = MAPPINGS / "llvm22.elf"
RAW = RUNS / "llvm22.profraw"
GATE = ("--instr-profile", RAW, APP)
OBJECTS = CORPUS / "objects"
DICE = ("--instr-profile", CORPUS / "object-runs/no-id.profraw")


def lcov(*args, **options):
    return profvet("export", "--format=lcov", *args, **options).stdout


def paths_in(report):
    return re.findall(r"^SF:(.*)", report, re.MULTILINE)


def test_profiles_of_any_kind_add_up():
    write("runs/one.profraw", RAW.read_bytes())
    write("runs/notes.txt", "no profile")
    profvet("merge", RAW, "-o", "sum.profdata")
    profvet("merge", "--text", RAW, "-o", "sum.proftext")
    with tarfile.open("runs.tar.gz", "w:gz") as archive:
        archive.add("runs")
    profiles = [f"--instr-profile={path}" for path in ("runs", "sum.profdata", "sum.proftext", "runs.tar.gz")]
    assert "FNDA:4,main\n" in lcov(*profiles, "--include=*.profraw", APP)
    assert lcov("--instr-profile=-", APP, stdin=RAW.read_bytes()) == lcov(*GATE)
    assert "FNDA:0,main\n" in lcov("--empty-profile", APP)


def test_a_bad_profile_needs_a_budget():
    write("runs/whole.profraw", RAW.read_bytes())
    write("runs/cut.profraw", RAW.read_bytes()[:200])
    assert lcov("--instr-profile=runs", APP, status=1) == ""
    done = profvet("export", "--format=lcov", "--instr-profile=runs", APP, "--max-bad=1")
    assert done.stdout == lcov(*GATE)
    assert "cut.profraw" in done.stderr


def test_empty_profiles_alone_make_no_report():
    write("runs/1.profraw", b"")
    write("runs/2.profraw", b"")
    assert lcov("--instr-profile=runs", APP, status=1) == ""


def test_a_correlated_profile_needs_its_records():
    program = OBJECTS / "macho-correlated.macho"
    args = ("--instr-profile", CORPUS / "object-runs/no-id-correlated.profraw", program)
    assert "pass --binary-file" in profvet("report", *args, status=1).stderr
    assert lcov(*args, "--binary-file", program) == lcov(*DICE, OBJECTS / "macho64.macho")


@pytest.mark.parametrize(
    "name",
    ["elf32-big-endian.o", "macho32.o", "bigobj.obj", "pe32.exe", "wasm32.wasm", "bsd.a", "windows.lib", "thin.a"],
)
def test_every_container_gives_the_same_report(name):
    assert lcov(*DICE, OBJECTS / name) == lcov(*DICE, OBJECTS / "elf64.elf")


def test_a_universal_file_needs_an_architecture():
    program = OBJECTS / "universal.macho"
    (message,) = profvet("report", *DICE, program, status=1).stderr.splitlines()
    assert "error[wrong-architecture]" in message
    assert message.endswith("see --arch")
    assert lcov(*DICE, program, "--arch=x86_64") == lcov(*DICE, OBJECTS / "elf64.elf")


def test_a_folder_stands_for_its_programs():
    write("build/tests/dice", (OBJECTS / "elf64.elf").read_bytes())
    write("build/gate.o", (MAPPINGS / "llvm12.o").read_bytes())
    write("build/Makefile", "all:\n")
    assert lcov(*DICE, "build") == lcov(*DICE, "build/tests/dice")


def program(sections, left_out=()):
    """An instrumented ELF program, with only the headers of the sections in `left_out`."""
    sections = {"__llvm_prf_cnts": bytes(8)} | sections
    data = bytearray(elf(sections))
    struct.pack_into("<H", data, 16, 2)  # ET_EXEC
    (table,) = struct.unpack_from("<Q", data, 40)
    for name in left_out:
        struct.pack_into("<I", data, table + 64 * (1 + list(sections).index(name)) + 4, 8)  # SHT_NOBITS
    return bytes(data)


def test_a_debug_file_is_refused_as_one_and_passed_over_in_a_folder():
    write("build/app", program(Unit().sections()))
    debug = write("build/a.debug", program(Unit().sections(), ["__llvm_prf_names", "__llvm_prf_cnts"]))
    for done in (profvet("report", "--empty-profile", debug, status=1), profvet("check", debug, status=1)):
        assert "error[unsupported-binary]: this is a debug file" in done.stdout + done.stderr
        assert "damaged" not in done.stdout + done.stderr
    done = profvet("export", "--format=lcov", "--empty-profile", "build")
    assert (paths_in(done.stdout), done.stderr) == (["/project/a.c"], "")


@pytest.mark.parametrize("words", [["build"], ["build/app", "--object=build/cut", "--debug-file-directory=absent"]])
def test_a_cut_binary_needs_a_budget_however_it_is_found(words):
    write("build/app", (OBJECTS / "elf64.elf").read_bytes())
    write("build/cut", APP.read_bytes()[:-100])
    assert "build/cut:0x" in profvet("report", *DICE, *words, status=1).stderr
    done = profvet("export", "--format=lcov", *DICE, *words, "--max-bad=1")
    assert done.stdout == lcov(*DICE, "build/app")
    assert "left out: 1 of 2 objects" in done.stderr


@pytest.mark.parametrize("kept", [["__llvm_prf_names"], ["__llvm_covmap", "__llvm_covfun"], []])
def test_only_an_instrumented_binary_without_a_mapping_is_warned_of(kept):
    write("stripped", program({name: Unit().sections()[name] for name in kept}))
    write("runtime-only", program({"__llvm_prf_cnts": b""}))
    done = profvet("export", "--format=lcov", *GATE, "--object=stripped", "--object=runtime-only")
    assert done.stdout == lcov(*GATE)
    assert re.findall(r"^(.*): warning\[(.*?)\]", done.stderr, re.MULTILINE) == [("stripped", "no-mapping")]


def test_a_binary_among_the_sources_is_pointed_out():
    done = profvet("report", *GATE, "/project/gate.c", OBJECTS / "elf64.elf")
    assert "elf64.elf: warning[unknown-source]: this is a binary" in done.stderr
    assert profvet("report", *GATE, "/project/gate.c", "--object", OBJECTS / "elf64.elf", "-W").stdout == done.stdout


def test_sources_keep_their_order_when_the_option_is_repeated():
    paths = ["/project/gate.h", "/project/gate.c"]
    assert paths_in(lcov(*GATE, "--sources", paths[0], "--sources", paths[1])) == paths


def test_paths_are_changed_at_whole_folders():
    assert paths_in(lcov(*GATE, "--remap-path=/project=src")) == ["src/gate.c", "src/gate.h"]
    assert paths_in(lcov(*GATE, "--remap-path=/project/=")) == ["gate.c", "gate.h"]
    assert paths_in(lcov(*GATE, "--remap-path=/pro=src")) == ["/project/gate.c", "/project/gate.h"]
    assert paths_in(lcov(*GATE, "--remap-path=/project=src", "src/gate.h")) == ["src/gate.h"]
    assert 'filename="gate.c"' in profvet("export", "--format=cobertura", *GATE, "--source-root=/project").stdout


def test_an_unknown_source_chooses_nothing():
    done = profvet("export", "--format=lcov", *GATE, "absent.c", "-o", write("out.info", "older"))
    assert Path("out.info").read_text() == ""
    assert "absent.c: warning[unknown-source]" in done.stderr


@pytest.mark.parametrize(
    ("least", "words"),
    [
        ("lines=88.2,functions=66", None),
        ("lines=88.24", "lines: 15 of 17 covered (88.23%)"),
        ("lines=10,branches=90", "branches: 19 of 22 covered"),
    ],
)
def test_a_threshold_fails_after_the_report_is_written(least, words):
    done = profvet("export", "--format=lcov", *GATE, "--fail-under", least, "-o", "out.info", status=int(bool(words)))
    assert Path("out.info").read_text() == lcov(*GATE)
    assert words in done.stderr if words else done.stderr == ""


def test_a_threshold_is_for_the_chosen_files_and_needs_something_to_measure():
    profvet("report", *GATE, "--fail-under=lines=90", "/project/gate.c")
    stderr = profvet("report", *GATE, "--fail-under=branches=1", "/project/gate.h", status=1).stderr
    assert "error[low-coverage]: branches: the report has none" in stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((APP,), "--instr-profile PATH or --empty-profile"),
        ((*GATE, "--empty-profile"), "--instr-profile PATH or --empty-profile"),
        (("--empty-profile",), "no binary was given"),
        ((*GATE, "--fail-under=line=80"), "MEASURE=PERCENTAGE"),
        ((*GATE, "--fail-under=lines=101"), "--fail-under"),
        ((*GATE, "--remap-path=src"), "OLD=NEW"),
        ((*GATE, "--path-equivalence=src"), "FROM,TO"),
        ((*GATE, "--ignore-filename-regex=("), "a regular expression"),
        ((*GATE, "--arch=arm64", "--arch=x86_64"), "2 times for 1 binary"),
        ((*GATE, "--debuginfod"), "fetches nothing"),
        ((*GATE, "--format=html"), "genhtml"),
        (("--empty-profile", "absent"), "absent"),
    ],
)
def test_wrong_usage(args, words):
    done = profvet("export", *args, status=2)
    assert (done.stdout, words in done.stderr) == ("", True)


def test_an_output_does_not_replace_an_input():
    inputs = [write("app", APP.read_bytes()), write("run.profraw", RAW.read_bytes())]
    for output in inputs:
        profvet("export", "--instr-profile=run.profraw", "app", "-o", output, status=2)
    assert [path.read_bytes() for path in inputs] == [APP.read_bytes(), RAW.read_bytes()]


def test_an_output_does_not_replace_a_named_source():
    source = write("app.c", "int main;")
    assert "it is an input" in profvet("export", f"--instr-profile={RAW}", APP, source, "-o", source, status=2).stderr
    assert source.read_text() == "int main;"


@pytest.mark.parametrize("name", ["llvm-cov", "llvm-cov-22"])
def test_a_link_named_llvm_cov(name):
    os.symlink(PROFVET, name)
    assert run(f"./{name}", "export", "-format=lcov", *GATE).stdout == lcov(*GATE)
    assert "genhtml" in run(f"./{name}", "show", APP, status=1).stderr
    run(f"./{name}", "report", "--no-such-option", status=1)
