"""Binary profiles that went through a console or a copy in text mode."""

from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, run, write
from support.reports import only, rules

RAW = FIELD / "tally-v10.profraw"
PROFILES = [
    RAW,
    FIELD / "tally-indexed-v12.profdata",
    FIELD / "sample-md5.extbin",
    FIELD / "sample-compact.afdo",
    CORPUS / "binary/llvm22-plain.prof",
    CORPUS / "gcov/plain.afdo",
]
LOG = b"[boot] loader done\r\n\x1b[32mdumping the profile\x1b[0m\r\n"


def content(path):
    return profvet("convert", path, "--to", "text").stdout


def assert_named_and_mended(damaged, original, found):
    write("in", damaged)
    assert rules("in", status=1) == found
    profvet("repair", "in", "-o", "out")
    profvet("check", "out")
    assert content("out") == content(original)


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: path.name)
@pytest.mark.parametrize(
    "before",
    [LOG, b"\n", b"\0\xff" + LOG, b"boot\n1\n", b"up at 12:30:45\n", b"# log\n", LOG * 9000],
    ids=["log", "newline", "noise", "like-instr", "like-sample", "comment", "long"],
)
def test_output_before_a_profile(path, before):
    assert_named_and_mended(before + path.read_bytes(), path, ["leading-data"])


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: path.name)
def test_output_after_a_profile(path):
    assert_named_and_mended(path.read_bytes() + b"done\r\nreboot\r\n", path, ["trailing-data"])
    assert_named_and_mended(LOG + path.read_bytes() + b"done\r\nreboot\r\n", path, ["leading-data"])


def test_a_magic_number_inside_another_binary_file_is_no_capture():
    assert rules(write("in", b"archive" + bytes(505) + RAW.read_bytes()), status=1) == ["unknown-format"]


def in_lines(data, width, spell):
    return "".join(spell(data[at : at + width], at) + "\n" for at in range(0, len(data), width))


def printable(data):
    return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in data)


DUMPS = {
    "one-line": lambda data: data.hex(),
    "plain": lambda data: in_lines(data, 30, lambda line, _: line.hex()),
    "short-lines": lambda data: in_lines(data, 8, lambda line, _: line.hex()),
    "spaced": lambda data: in_lines(data, 16, lambda line, _: line.hex(" ").upper() + " \r"),
    "c-array": lambda data: in_lines(data, 12, lambda line, _: "  " + "".join(f"0x{byte:02x}, " for byte in line)),
    "xxd": lambda data: in_lines(data, 16, lambda line, at: f"{at:08x}: {line.hex(' ', -2):39}  {printable(line)}"),
    "hexdump-C": lambda data: (
        in_lines(
            data, 16, lambda line, at: f"{at:08x}  {line[:8].hex(' '):23}  {line[8:].hex(' '):23}  |{printable(line)}|"
        )
        + f"{len(data):08x}\n"
    ),
    "addresses": lambda data: in_lines(data, 16, lambda line, at: f"0x{0x20004000 + at:x}: {line.hex(' ')}"),
    "stamped": lambda data: in_lines(data, 16, lambda line, at: f"[{at / 50:8.3f}] {line.hex(' ')}"),
    "unpadded": lambda data: in_lines(data, 32, lambda line, _: "".join(f"{byte:x} " for byte in line)),
    "in-a-log": lambda data: LOG.decode() + in_lines(data, 32, lambda line, _: line.hex()) + "end of the dump\n",
}


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: path.name)
@pytest.mark.parametrize("style", DUMPS)
def test_hex_dumps(path, style):
    assert_named_and_mended(DUMPS[style](path.read_bytes()), path, ["sent-as-text"])


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: path.name)
@pytest.mark.parametrize("options", ["", "-b", "-x", "-tx1", "-Ax -tx1z", "-Ad -tx4", "-tx8", "-v -An -tx1"])
def test_the_listings_of_od(path, options):
    assert_named_and_mended(run("od", "--endian=little", *options.split(), path).stdout, path, ["sent-as-text"])


@pytest.mark.parametrize("style", ["plain", "xxd"])
def test_a_dump_that_lost_a_line_gives_no_wrong_count(style):
    lines = DUMPS[style](RAW.read_bytes()).splitlines(keepends=True)
    for lost in range(1, len(lines) - 1):
        profvet("repair", write("in", "".join(lines[:lost] + lines[lost + 1 :])), "-o", "out", status=1)


def test_a_repeated_line_cannot_claim_memory():
    dump = "0 8172666f72706cff\n8 0000000000000000\n*\nffffffffff00\n"
    assert "[limit]" in profvet("repair", write("in", dump), "-o", "out", status=1).stderr


def with_counts(form, release, *counts, function_hash=1):
    text = f":ir\nf\n{function_hash}\n{len(counts)}\n" + "".join(f"{count}\n" for count in counts)
    profvet("convert", write("text", text), "--to", form, "--llvm", release, "-o", "original")
    return Path("original").read_bytes()


@pytest.mark.parametrize("form", ["raw", "indexed"])
@pytest.mark.parametrize("release", [14, 17, 22])
def test_lf_that_became_crlf(form, release):
    translated = with_counts(form, release, 10, 0x0A0D, 3).replace(b"\n", b"\r\n")
    assert_named_and_mended(translated, "original", ["sent-as-text"])
    assert_named_and_mended(translated + LOG, "original", ["sent-as-text"])
    assert_named_and_mended(LOG + translated + LOG, "original", ["leading-data"])


@pytest.mark.parametrize("form", ["raw", "indexed"])
def test_crlf_that_became_lf(form):
    write("in", with_counts(form, 14, 1 << 20, 7, function_hash=0x0A0D).replace(b"\r\n", b"\n"))
    assert "from CRLF to LF" in profvet("check", "in", status=1).stdout
    profvet("repair", "in", "-o", "out", status=1)


@pytest.mark.parametrize("form", ["raw", "indexed"])
def test_a_count_that_looks_like_crlf_is_no_translation(form):
    whole = with_counts(form, 14, 0x0A0D, 0x0A0D, 0x0A0D, 0x0A0D, 0x0A0D)
    assert rules("original") == []
    assert rules(write("in", whole[:-9]), status=1) == ["truncated"]
    assert rules(write("in", whole + LOG), status=1) == ["trailing-data"]


def test_a_translated_file_that_is_also_cut_keeps_true_counts():
    counts = [10, 10, 10, 10, 10, 3]
    whole = with_counts("raw", 14, *counts)
    write("in", whole[:-8].replace(b"\n", b"\r\n"))
    assert rules("in", status=1) == ["sent-as-text"]
    profvet("repair", "in", "--like", "original", "-o", "out")
    assert content("out") == content("original")


def test_a_second_dump_is_not_dropped_in_silence():
    dump = DUMPS["in-a-log"](RAW.read_bytes())
    assert "dropped the lines from here on" in profvet("repair", write("in", dump * 2), "-o", "out").stderr


def test_utf_16_is_named_only_where_it_shows():
    record = b"f\n1\n1\n5\n"
    assert "UTF-16" in only("text-encoding", write("in", record + "name\n".encode("utf-16-le")))
    assert "UTF-16" not in only("text-encoding", write("in", record + bytes(16)))
    only("leading-data", write("in", b"\xff\xfe" + LOG + RAW.read_bytes()))


@pytest.mark.parametrize("form", ["raw", "indexed"])
@pytest.mark.parametrize("end", [b"\r\r\n", b"\n\r"])
def test_other_line_ends_are_undone(form, end):
    translated = with_counts(form, 22, 10, 0x0D0A, 0x0A0D, 3).replace(b"\n", end)
    assert_named_and_mended(translated, "original", ["sent-as-text"])


def test_lf_that_became_cr_is_named_and_not_undone():
    write("in", RAW.read_bytes().replace(b"\n", b"\r"))
    assert "has become CR;" in only("sent-as-text", "in")
    profvet("repair", "in", "-o", "out", status=1)


@pytest.mark.parametrize("path", PROFILES[:3], ids=lambda path: path.name)
def test_a_buffers_fill_is_named(path):
    assert "repeated fill" in only("trailing-data", write("in", path.read_bytes() + b"\xff" * 333))
