"""The header, the export list and the built libraries agree."""

import re

from support.command import PROFVET, ROOT, not_on_windows, run

pytestmark = not_on_windows("these read ELF libraries")

LIBRARIES = PROFVET.parent / "lib"
HEADER = "".join(path.read_text() for path in sorted((ROOT / "lib/include").rglob("*.h")))
DECLARATION = r"^(?!typedef)(?:PV_API )?[a-z][\w ]*[ *](pv_\w+)\("
DECLARED = set(re.findall(DECLARATION, HEADER, re.MULTILINE))


def symbols(option, path):
    """Yields type, binding, visibility, section number and name."""
    for line in run("readelf", "--wide", option, path).stdout.splitlines():
        columns = line.split()
        if len(columns) >= 8 and re.fullmatch(r"\d+:", columns[0]):
            yield columns[3:8]


def test_the_export_list_names_what_the_header_declares():
    listed = re.findall(r"^    (\w+);$", (ROOT / "lib/profvet.map").read_text(), re.MULTILINE)
    assert "pv_read" in DECLARED
    assert sorted(listed) == sorted(DECLARED)


def test_the_shared_library_exports_just_those_with_a_version():
    rows = symbols("--dyn-syms", LIBRARIES / "libprofvet.so")
    exported = {name for _, binding, _, section, name in rows if binding != "LOCAL" and section not in ("UND", "ABS")}
    assert {name.partition("@@")[0] for name in exported} == DECLARED
    assert all("@@PROFVET_" in name for name in exported)


def test_the_soname_and_the_versions_agree():
    library = (LIBRARIES / "libprofvet.so").resolve()
    assert "[libprofvet.so.0]" in run("readelf", "--dynamic", library).stdout
    major, minor, patch = map(int, library.name.split(".")[2:])
    assert f'#define PV_VERSION "{major}.{minor}.{patch}"\n' in HEADER
    assert f"#define PV_VERSION_NUMBER {major * 10000 + minor * 100 + patch} " in HEADER


def test_the_static_library_has_only_prefixed_names_and_hides_its_internals():
    rows = symbols("--syms", LIBRARIES / "libprofvet.a")
    # Names with two underscores are the compiler's.
    defined = {row[4]: row[2] for row in rows if row[1] == "GLOBAL" and row[3] != "UND" and row[4][:2] != "__"}
    assert [name for name in defined if not name.startswith("pv_")] == []
    assert {name for name, visibility in defined.items() if visibility == "DEFAULT"} == DECLARED


def test_the_command_uses_only_public_functions():
    build = LIBRARIES.resolve().parent
    objects = [build / "convert/libprofvet_command.a", *build.glob("convert/**/main.c.o")]
    used = {row[4] for path in objects for row in symbols("--syms", path) if row[4].startswith("pv_")}
    assert "pv_read" in used
    assert used - DECLARED == set()


def variables(path):
    rows = [line.split("|") for line in run("nm", "--format=sysv", path).stdout.splitlines() if "|" in line]
    writable = r"\.t?(data|bss)(?!\.rel\.ro)|\*COM\*"
    not_ours = ("__", ".", "$")  # the compiler's own, and ARM's marks for the start of data
    return [row[0].strip() for row in rows if re.match(writable, row[-1]) and not row[0].startswith(not_ours)]


def test_the_library_has_no_writable_data():
    assert variables(LIBRARIES / "libprofvet.a") == []
    assert variables(LIBRARIES.resolve().parent / "convert/libprofvet_command.a"), "the search finds nothing at all"


def test_each_function_states_its_thread_safety_and_ownership():
    tag = r"^/\* \[(?:any|shared|alone), (?:plain|static|lends|gives|takes)\](?:[^*]|\*(?!/))*\*/\n"
    assert set(re.findall(tag + DECLARATION, HEADER, re.MULTILINE)) == DECLARED
