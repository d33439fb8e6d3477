"""The installed manual page in man, and the installed completions in interactive shells."""

import os
import pty
import re
import select
import signal
from pathlib import Path

import pytest
from installing import environment
from support.command import PROFVET, ROOT, profvet, run, write

COMMANDS = re.findall(r"^  ([a-z]+)  ", profvet("--help").stdout, re.MULTILINE)


def options_of(command):
    return re.findall(r"^  (?:-., )?(--\S+)", profvet(command, "--help").stdout, re.MULTILINE)


def test_manual_is_current():
    fresh = run(ROOT / "ci/manual", PROFVET).stdout
    assert (ROOT / "docs/profvet.1").read_text() == fresh, "run: ci/manual build/profvet >docs/profvet.1"


def test_manual_has_every_option_and_no_warning(prefix):
    env = environment(MANPATH=prefix / "share/man", MANWIDTH=80, LC_ALL="C.UTF-8")
    shown = run("man", "--warnings=w", "profvet", env=env)
    assert shown.stderr == ""
    sections = dict(re.findall(r"^PROFVET ([A-Z]+)\n((?:(?: .*)?\n)+)", shown.stdout, re.MULTILINE))
    assert {"check", "merge"} <= set(COMMANDS)
    for command in COMMANDS:
        assert set(options_of(command)) <= set(sections[command.upper()].split())


class Shell:
    def __init__(self, name, prefix):
        argv, setup = {
            "bash": (["bash", "--norc"], f"source {prefix}/share/bash-completion/completions/profvet"),
            "zsh": (
                ["zsh", "-f"],
                f"bindkey -e; fpath+={prefix}/share/zsh/site-functions; autoload compinit; compinit -u -D",
            ),
        }[name]
        path = f"{prefix}/bin:{os.environ['PATH']}"
        env = {"PATH": path, "HOME": str(Path.cwd()), "TERM": "dumb", "INPUTRC": "/dev/null", "PS1": "ready> "}
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.execvpe(argv[0], argv, env)
        self.exchange("", r"ready> ")
        self.exchange(f"{setup}; echo set''up\n", r"setup\r\n.*ready> ")

    def exchange(self, keys, pattern):
        os.write(self.terminal, keys.encode())
        seen = ""
        while not (match := re.search(pattern, seen, re.DOTALL)):
            assert select.select([self.terminal], [], [], 60)[0], seen
            seen += os.read(self.terminal, 65536).decode(errors="replace")
        assert not re.search(r"_profvet|_arguments|bash:", seen) or "set''up" in keys, seen
        return match

    def complete(self, typed):
        """The line after one press of Tab. Ctrl-A then goes to its start, to turn it into an echo."""
        return self.exchange(f"profvet {typed}\t\x01echo li''ne: \n", r"line: profvet ([^\r]*)\r\n.*ready> ")[1]

    def close(self):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)


@pytest.fixture(params=["bash", "zsh"])
def shell(request, prefix, neutral_environment):
    started = Shell(request.param, prefix)
    yield started
    started.close()


def test_completion(shell):
    write("nightly.profraw", "")
    for typed, rest in [
        ("che", "ck"),
        ("check nigh", "tly.profraw"),
        ("check --verbose nigh", "tly.profraw"),
        ("check --baseline nigh", "tly.profraw"),
        ("check --format sar", "if"),
        ("check --format=sar", "if"),
        ("check --format nigh", ""),
        ("convert x --to extb", "inary"),
        ("convert x --pointer-bits 3", "2"),
        ("merge -o nigh", "tly.profraw"),
        ("merge --spar", "se"),
        ("check --spar", ""),
        ("rules stale-pro", "file"),
        ("check --ignore truncated,stale-pro", "file"),
    ]:
        assert shell.complete(typed).rstrip(",") == typed + rest


def test_every_option_completes(shell):
    for command in COMMANDS:
        options = options_of(command)
        for option in options:
            if len(option) > 3 and sum(other.startswith(option[:-1]) for other in [*options, "--help"]) == 1:
                assert shell.complete(f"{command} {option[:-1]}").rstrip("=") == f"{command} {option}"
