"""Text from a profile, and the names of files, cannot act on a terminal or a shell."""

import json
import os
import pty
import re
import subprocess

import pytest
from support.command import CORPUS, PROFVET, not_on_windows, profvet, read_terminal, run, write
from support.coverage import on_line
from support.mapping import Unit, file_table

COMMANDS = [("check",), ("convert", "--to", "indexed", "-o", "out"), ("merge", "-o", "out")]


def printed(*args):
    done = profvet(*args, status=1)
    return done.stdout + done.stderr


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        (b"\x1b]0;title\x07", r"\x1b]0;title\x07"),
        (b"\xc2\x9b2J", r"\xc2\x9b2J"),
        ("\u202eevil".encode(), r"\xe2\x80\xaeevil"),
        (b"caf\xe9", r"caf\xe9"),
        ("caf\u00e9 %s%n".encode(), "caf\u00e9 %s%n"),
    ],
)
def test_names_and_quoted_lines(command, raw, shown):
    text = printed(*command, write("in", b":ir\n<" + raw + b">\n1\n1\n(" + raw + b")\n"))
    assert f'in:5: error[bad-number]: <{shown}>: found "({shown})"' in text


@not_on_windows("no file's name can hold a control character")
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_file_names(command):
    text = printed(*command, write("a\nb\x1b[2J", "f\n1\n1\nx\n"))
    assert r"a\x0ab\x1b[2J:4: error" in text
    assert "\x1b" not in text


@not_on_windows("the command is for PowerShell, and not for sh")
@pytest.mark.parametrize("name", ["plain", "it's $(touch ran) `touch ran`; x", "-rf", "@list"])
def test_the_command_that_mends_a_file_can_be_pasted(name):
    write("files/" + name, (CORPUS / "indexed/v13-ir.profdata").read_bytes())
    path = "./" + name if name[0] == "@" else name
    report = profvet("check", "--llvm", 16, "--", path, status=1, cwd="files").stdout
    command = re.search(r"to mend it: profvet (.*)", report)[1]
    run("sh", "-c", f'"$0" {command}', PROFVET, cwd="files")
    profvet("check", "--llvm", 16, f"files/{name}.llvm16")
    assert sorted(os.listdir("files")) == [name, name + ".llvm16"]


def on_terminal(*args, **environment):
    reader, terminal = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    subprocess.run([PROFVET, *args], stdout=terminal, stderr=terminal, env=env, check=False)
    os.close(terminal)
    return read_terminal(reader)


def test_colour_only_on_a_terminal():
    write("in", "f\n1\n1\nx\n")
    assert b"\x1b[" in on_terminal("check", "in")
    assert b"\x1b[" not in on_terminal("check", "in", NO_COLOR="1")
    assert "\x1b[" not in printed("check", "in")


ACTIVE = "\x7f\x9b\u202e"


@pytest.mark.parametrize(
    "command",
    [
        "convert in --to json",
        "show --sample --json in",
        "diff in in --format json",
        "check in --format json",
        "check in --format sarif",
        "merge in -o out --report -",
        "export app --empty-profile",
        "export app --empty-profile --format lcov",
        "export app --empty-profile --format cobertura",
    ],
)
def test_no_document_acts_on_a_terminal(command):
    source = write(f"in{ACTIVE}", f"f{ACTIVE}:9:1\n 1: 9\n")
    write("app", bytes(Unit({f"f{ACTIVE}": on_line(1)}, file_table(b"/project", f"a{ACTIVE}.c".encode()))))
    words = [source if word == "in" else word for word in command.split()]
    shown = on_terminal(*words, NO_COLOR="1", TERM="dumb").decode()
    assert "\\u202e" in shown.lower() or r"\xe2\x80\xae" in shown
    assert not set(ACTIVE) & set(shown)


def test_json_keeps_the_characters_that_it_escapes():
    write("app", bytes(Unit({f"f{ACTIVE}": on_line(1)})))
    (function,) = json.loads(profvet("export", "app", "--empty-profile").stdout)["data"][0]["functions"]
    assert function["name"] == f"f{ACTIVE}"


def test_a_binary_profile_is_not_written_to_a_terminal():
    assert b"not written to a terminal" in on_terminal("merge", CORPUS / "raw/v10-ir.profraw", "-o", "-")


@pytest.mark.parametrize(
    "command",
    [
        "merge --text",
        "convert --to text",
        pytest.param("merge --text -o /dev/stdout", marks=not_on_windows("/dev is POSIX's")),
    ],
)
@pytest.mark.parametrize("text", ["caf\u00e9\x1b[2J:100:1\n 1: 100\n", "caf\u00e9\x1b[2J\n1\n1\n1\n"])
def test_a_text_profile_is_escaped_only_on_a_terminal(command, text):
    write("in", text)
    piped = profvet(*command.split(), "in").stdout
    assert "caf\u00e9\x1b[2J" in piped
    shown = on_terminal(*command.split(), "in", NO_COLOR="1").decode().replace("\r\n", "\n")
    assert shown.endswith(piped.replace("\x1b", r"\x1b"))


def test_a_listed_input_is_escaped_on_a_terminal():
    assert on_terminal("merge", "--dump-input-file-list", "a\x1b[2J") == b"1,a\\x1b[2J\r\n"
