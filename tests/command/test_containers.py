"""The options that take a binary, with builds for macOS, Windows and wasm. The profiles of PE files are from real runs;
the others are from Linux, with no build ID, as macOS's have none."""

import shutil
import struct

import pytest
from support.command import CORPUS, PROFVET, profvet, run, write
from support.reports import only, rules

OBJECTS = CORPUS / "objects"
WITHOUT_ELFUTILS = PROFVET.with_name("profvet_without_elfutils")
ONE_OF_EACH = [
    *("elf32-big-endian.o", "macho64.macho", "macho32.o", "universal.macho", "universal.a"),
    *("coff32.obj", "bigobj.obj", "pe32.exe", "pe64.exe", "wasm32.wasm", "gnu.a", "bsd.a", "windows.lib", "thin.a"),
]


def raw(name):
    return CORPUS / "object-runs" / f"{name}.profraw"


def merged(*args):
    return profvet("merge", "--text", *args).stdout


def refusal(*args):
    return profvet("merge", "--text", *args, status=1).stderr


def bundle(path):
    write(f"{path}/Contents/Info.plist", "<plist/>")
    write(f"{path}/Contents/Resources/DWARF/app", (OBJECTS / "macho-correlated.dwarf").read_bytes())
    return path


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_profile_is_held_to_its_build(name):
    assert rules(raw("no-id"), "--binary", OBJECTS / name) == []
    assert "count_wins (0%, hash changed" in only("binary-mismatch", raw("no-id-other"), "--binary", OBJECTS / name)
    run(WITHOUT_ELFUTILS, "check", raw("no-id"), "--binary", OBJECTS / name, "--max-stale=0")


def test_build_ids_of_windows_are_compared():
    assert rules(raw("pe64"), "--binary", OBJECTS / "pe64.exe") == []
    assert "has build ID" in only("wrong-binary", raw("pe64"), "--binary", OBJECTS / "pe32.exe")


def test_records_that_the_linker_merged_into_data_are_found():
    assert rules(raw("pe64-ir"), "--binary", OBJECTS / "pe64-ir.exe") == []
    assert "hash changed" in only("binary-mismatch", raw("no-id"), "--binary", OBJECTS / "pe64-ir.exe")


def test_a_folder_stands_for_its_programs_only():
    for name in ("macho64.macho", "macho32.o", "coff64.obj", "bsd.a", "thin.a"):
        write(f"build/{name}", (OBJECTS / name).read_bytes())
    write("build/lto.o", b"BC\xc0\xde")
    bundle("build/app.dSYM")
    assert profvet("check", raw("no-id"), "--binary", "build").stderr == ""
    assert "build/macho64.macho does not have" in only("binary-mismatch", raw("no-id-other"), "--binary", "build")


def test_a_thin_archive_names_the_member_that_is_gone():
    shutil.copy(OBJECTS / "thin.a", ".")
    stderr = profvet("check", raw("no-id"), "--binary", "thin.a", status=2).stderr
    assert "thin.a(elf32-big-endian.o): cannot read this member" in stderr


@pytest.mark.parametrize("name", ["macho64.macho", "universal.macho", "wasm32.wasm", "pe64.exe"])
def test_built_by_goes_by_functions_where_there_is_no_build_id(name):
    profvet("merge", raw("no-id"), "-o", "sum.profdata")
    done = profvet("merge", "--text", "--built-by", OBJECTS / name, raw("no-id"), raw("no-id-other"), "sum.profdata")
    assert done.stdout == merged(raw("no-id"), raw("no-id"))
    assert "no-id-other.profraw: warning[other-build]: left out whole: no binary" in done.stderr
    assert "left out 1 of 3 inputs" in done.stderr


def test_built_by_goes_by_a_build_id_of_windows():
    done = profvet("merge", "--text", "--built-by", OBJECTS / "pe32.exe", raw("pe64"), status=1)
    assert "another build ID" in done.stderr
    assert merged("--built-by", OBJECTS / "pe64.exe", raw("pe64")) == merged(raw("no-id"))


@pytest.mark.parametrize(
    ("option", "name", "profile"),
    [
        ("--binary-file", "macho-correlated.macho", "no-id-correlated"),
        ("--debug-info", "macho-correlated.dwarf", "no-id-correlated"),
        ("--debug-info", "pe64-dwarf.exe", "pe64-dwarf"),
    ],
)
def test_correlation(option, name, profile):
    assert merged(option, OBJECTS / name, raw(profile), raw(profile)) == merged(raw("no-id"), raw("no-id"))


def test_correlation_on_windows_keeps_the_bitmaps():
    args = ("merge", "--text", "--binary-file", OBJECTS / "pe64-correlated.exe", raw("pe64-correlated"))
    done = run(WITHOUT_ELFUTILS, *args)
    assert done.stderr == ""
    assert done.stdout.replace("# Num Bitmap Bytes:\n$1\n# Bitmap Byte Values:\n0x7\n\n", "") == merged(raw("no-id"))
    assert "0x7\n" in done.stdout


def test_a_dsym_bundle_stands_for_its_file():
    assert merged("--debug-info", bundle("app.dSYM"), raw("no-id-correlated")) == merged(raw("no-id"))


def test_check_takes_a_dsym_bundle_too():
    args = ("--binary", bundle("app.dSYM"), "--max-stale=1")
    assert rules(write("fresh.txt", "count_wins:9:1\n 4: 9\n"), *args) == []
    assert rules(write("stale.txt", "count_wins:9:1\n 40: 9\n"), *args, status=1) == ["stale-profile"]
    assert rules(raw("no-id"), "--binary", "app.dSYM") == []


def test_a_dsym_is_refused_by_name_for_coverage():
    within = f"{bundle('app.dSYM')}/Contents/Resources/DWARF/app"
    assert "a dSYM has no coverage mapping" in profvet("report", "--empty-profile", "app.dSYM", status=2).stderr
    assert "A dSYM has none" in profvet("report", "--empty-profile", within, status=1).stderr
    assert "A dSYM has none" in profvet("check", "app.dSYM", status=1).stdout


@pytest.mark.parametrize("name", ["macho-correlated.dwarf", "pe64-dwarf.exe"])
def test_lines_come_from_the_dwarf_of_any_container(name):
    args = ("--binary", OBJECTS / name, "--max-stale=1")
    assert rules(write("fresh.txt", "count_wins:9:1\n 4: 9\n"), *args) == []
    assert rules(write("stale.txt", "count_wins:9:1\n 40: 9\n"), *args, status=1) == ["stale-profile"]


@pytest.mark.parametrize(
    ("option", "name", "words"),
    [
        ("--debug-info", "macho64.macho", "name the dSYM"),
        ("--debug-info", "pe64.exe", "a PDB file is not read"),
        ("--binary-file", "pe64.exe", "lacks the sections .lcovd and .lcovn"),
        ("--binary-file", "coff64.obj", "an object file"),
        ("--binary-file", "gnu.a", "a static library"),
    ],
)
def test_a_binary_that_cannot_correlate_says_why(option, name, words):
    assert words in refusal(option, OBJECTS / name, raw("no-id-correlated"))


def test_correlation_takes_a_universal_binary_of_one_slice_only():
    program = (OBJECTS / "macho-correlated.macho").read_bytes()

    def universal(*cpu_types):
        rows = b"".join(struct.pack(">5I", cpu_type, 0, 64, len(program), 0) for cpu_type in cpu_types)
        return write("app", (struct.pack(">II", 0xCAFEBABE, len(cpu_types)) + rows).ljust(64, b"\0") + program)

    assert merged("--binary-file", universal(0x1000007), raw("no-id-correlated")) == merged(raw("no-id"))
    assert "lipo -thin" in refusal("--binary-file", universal(0x1000007, 0x100000C), raw("no-id-correlated"))


def test_chained_pointers_of_another_format_are_refused():
    program = (OBJECTS / "macho-correlated.macho").read_bytes()
    starts = struct.pack("<IHH", 24, 0x1000, 2)
    assert program.count(starts) == 1
    write("app", program.replace(starts, struct.pack("<IHH", 24, 0x1000, 12)))
    assert "-no_fixup_chains" in refusal("--binary-file", "app", raw("no-id-correlated"))


@pytest.mark.parametrize("name", ["macho64.macho", "coff32.obj", "windows.lib"])
def test_symbols_name_guids(name):
    profvet("convert", write("s.txt", "count_wins:9:1\n 1: 9\n"), "--to=extbinary", "--use-md5", "-o", "md5.prof")
    assert profvet("convert", "md5.prof", "--to=text", "--symbols", OBJECTS / name).stdout.startswith("count_wins:9:1")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("elf64.elf", "build ID = "),
        ("macho64.macho", "uuid = "),
        ("universal.a", 'long name = "dice_with_a_long_name.o'),
        ("pe64.exe", "section; .data"),
        ("wasm32.wasm", "__llvm_prf_cnts"),
        ("thin.a", "archive magic"),
        ("pe32.exe", "-- count_wins"),
        ("pe64-ir.exe", "; .lprfn"),
    ],
)
def test_explain_lists_the_tables(name, words):
    assert words in profvet("explain", OBJECTS / name).stdout


def test_a_binary_among_the_profiles_is_named():
    assert "this is a binary (Mach-O), not a profile" in refusal(OBJECTS / "macho64.macho")


def test_explain_stops_at_the_fault():
    content = bytearray((OBJECTS / "elf64.elf").read_bytes())
    content[0x3A] = 9
    done = profvet("explain", write("app", bytes(content)), status=1)
    assert "app:0x3a: error[bad-field]" in done.stderr
    assert "e_shentsize = 9" in done.stdout
    assert "e_shnum" not in done.stdout
