"""Each installed llvm-profdata reads the sample profiles that profvet writes for it, and the other way round."""

import re

import pytest
from support.command import CORPUS, profvet, write
from toolchain import RELEASES, llvm

TEXT = CORPUS / "sample-text"
PLAIN = TEXT / "plain.txt"


def rows(text):
    """Each line with those that enclose it, so that the order of siblings and of call targets does not count."""
    found, path = [], []
    for line in text.splitlines():
        words = line.split()
        if words[1:] and words[1].isdigit():
            words[2:] = sorted(words[2:])
        if words not in (["!Attributes:", "0"], ["!CFGChecksum:", "0"]):
            path[len(line) - len(line.lstrip()) :] = [" ".join(words)]
            found.append(tuple(path))
    return sorted(found)


def ours(path):
    return rows(profvet("convert", path, "--to", "text").stdout)


def theirs(release, path, status=0):
    return rows(llvm(release, "llvm-profdata", "merge", "--sample", "--text", path, "-o", "-", status=status).stdout)


@pytest.mark.parametrize("name", ["plain", "contexts", "context-probes", "probes", "preinlined"])
@pytest.mark.parametrize("release", RELEASES)
def test_extbinary_goes_both_ways(release, name):
    source = TEXT / f"{name}.txt"
    warnings = profvet("convert", source, "--to", "extbinary", "--llvm", release, "-o", "ours").stderr
    assert theirs(release, "ours") == ours("ours")
    if release == 13 and name in ("probes", "preinlined"):
        assert "inlined callee" in warnings
        return
    assert ours("ours") == rows(source.read_text())
    llvm(release, "llvm-profdata", "merge", "--sample", "--extbinary", source, "-o", "theirs")
    assert ours("theirs") == ours("ours")


@pytest.mark.parametrize(
    ("release", "options"),
    [
        *((release, (target,)) for release in (13, 22) for target in ("binary", "gcov", "text")),
        *((release, ("compbinary",)) for release in (13, 16)),
        *((release, ("extbinary", "--use-md5", "--compress-all-sections", "--split-layout")) for release in (13, 22)),
    ],
)
def test_the_other_formats_are_read(release, options):
    profvet("convert", PLAIN, "--to", *options, "--llvm", release, "-o", "out")
    assert theirs(release, "out") == ours("out")


@pytest.mark.parametrize("name", ["plain", "contexts", "preinlined"])
def test_the_summary_is_llvms(name):
    source = write("in", (TEXT / f"{name}.txt").read_text().replace("!Attributes: 2", "!Attributes: 6"))
    profvet("convert", source, "--to", "extbinary", "-o", "out")
    stored, computed = (
        llvm(22, "llvm-profdata", "show", "--sample", "--detailed-summary", path).stdout.split("Total functions")[1]
        for path in ("out", source)
    )
    assert stored == computed


def sections(*options):
    profvet("merge", PLAIN, *options, "-o", "out")
    listing = llvm(22, "llvm-profdata", "show", "--sample", "--show-sec-info-only", "out").stdout
    found = re.findall(r"(\w+) - Offset: \d+, Size: (\d+), Flags: \{(.*)\}", listing)
    return [(name, int(size), set(flags.split(",")) - {""}) for name, size, flags in found]


def flags_of(section, *options):
    return [flags for name, _, flags in sections(*options) if name == section]


def test_no_flag_is_set_unasked():
    assert {flag for _, _, flags in sections() for flag in flags} == set()


def test_compression_reaches_every_section():
    assert [flags for _, _, flags in sections("--compress-all-sections")] == [{"compressed"}] * 7


def test_the_split_layout_reaches_the_file():
    assert flags_of("LBRProfileSection", "--split-layout") == [set(), {"flat"}]
    assert flags_of("FuncOffsetTableSection", "--split-layout") == [set(), {"flat"}]


def test_flags_reach_the_file():
    assert flags_of("ProfileSummarySection", "--gen-partial-profile") == [{"partial"}]
    assert flags_of("ProfileSummarySection", "--profile-isfs") == [{"fs-discriminator"}]
    assert flags_of("NameTableSection", "--use-md5") == [{"fixlenmd5"}]


def test_the_symbol_list_reaches_the_file():
    listed = sections("--prof-sym-list", write("list", "two\none\n"))
    assert ("ProfileSymbolListSection", len("one two "), set()) in listed
    shown = llvm(22, "llvm-profdata", "show", "--sample", "--show-prof-sym-list", "out").stdout
    assert shown.split()[-2:] == ["one", "two"]


@pytest.mark.parametrize(
    "name",
    [
        "compact/llvm16-plain.prof",
        "extbinary/llvm13-plain.prof",
        "extbinary/llvm13-contexts.prof",
        "extbinary/llvm22-plain.prof",
        "extbinary/llvm22-contexts.prof",
        "extbinary/llvm22-probes.prof",
        "extbinary/llvm22-vtables.prof",
        "extbinary/llvm23-version-104.prof",
    ],
)
def test_check_knows_which_releases_read_a_file(name):
    path = CORPUS / name
    expected = ours(path)
    for release in RELEASES:
        passes = profvet("check", "--llvm", release, path, status=None).returncode == 0
        assert passes == (theirs(release, path, status=None) == expected), release
