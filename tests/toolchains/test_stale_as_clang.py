"""Edits generated programs at random. The functions that profvet calls stale must be those that clang discards.

PROFVET_STALE_CASES sets how many programs each kind of profile gets."""

import json
import os
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from support.command import profvet, run
from toolchain import RELEASES, llvm, require_profile_runtime

CASES = int(os.environ.get("PROFVET_STALE_CASES", "20"))
EDITS = ("branch", "rename", "move", "lines", "none")


@dataclass(frozen=True)
class Function:
    name: str
    linkage: str
    branches: int
    blank_lines: int = 0

    def text(self):
        steps = "".join(f"    if (x % {n + 2} == 0) sink = {n};\n" for n in range(self.branches))
        padding = "\n" * self.blank_lines
        head = f"__attribute__((noinline)) {self.linkage} int {self.name}(int x)"
        return f"{head} {{\n{padding}{steps}    return x + sink;\n}}\n"


@dataclass(frozen=True)
class Program:
    path: str
    functions: tuple

    def save(self):
        calls = "".join(f"        sink += {function.name}(i) & 1;\n" for function in self.functions)
        main = f"int main(void) {{\n    for (volatile int i = 0; i < 200; i = i + 1) {{\n{calls}    }}\n}}\n"
        Path(self.path).parent.mkdir(exist_ok=True)
        Path(self.path).write_text("volatile int sink;\n" + "".join(f.text() for f in self.functions) + main)
        return self.path


def generate(rng):
    language = rng.choice(("c", "cpp"))
    linkages = ("", "static", "inline") if language == "cpp" else ("", "static")
    # From a dozen branches on, a front-end hash is a digest.
    sizes = (1, 2, 3, 13, 14, 15)
    functions = (Function(f"step{n}z", rng.choice(linkages), rng.choice(sizes)) for n in range(10))
    return Program(f"src/program.{language}", tuple(functions))


def edit(rng, program):
    path, functions = program.path, list(program.functions)
    for kind in rng.sample(EDITS, rng.randint(1, 3)):
        at = rng.randrange(len(functions))
        if kind == "branch":
            functions[at] = replace(functions[at], branches=functions[at].branches + 1)
        elif kind == "rename":
            functions[at] = replace(functions[at], name=f"step{at + 100}z")
        elif kind == "lines":
            functions[at] = replace(functions[at], blank_lines=rng.randint(1, 6))
        elif kind == "move":
            path = path.replace("src/program", rng.choice(("lib/program", "src/moved")))
    return Program(path, tuple(functions))


def step_in(name):
    found = re.search(r"step\d+z", name)
    return found and found[0]


def counted_functions(ir):
    """The functions to which clang gave an entry count above 0."""
    counted = set(re.findall(r'^(!\d+) = !\{!"function_entry_count", i64 [1-9]', ir, re.MULTILINE))
    defined = re.findall(r"^define .*?@(\S+?)\(.* !prof (!\d+)", ir, re.MULTILINE)
    return {step_in(name) for name, count in defined if count in counted}


def compile_to_ir(release, source, *flags):
    return llvm(release, "clang", "-O1", *flags, "-S", "-emit-llvm", source, "-o", "-").stdout


def train(release, source, output, *flags):
    require_profile_runtime(release)
    llvm(release, "clang", "-O1", *flags, source, "-o", "program")
    run("env", f"LLVM_PROFILE_FILE={output}", "./program")
    return output


def stale_functions(release, kept, fresh):
    report = json.loads(profvet("diff", kept, fresh, "--llvm", release, "--format", "json", "--top", 1000).stdout)
    names = [row["name"] for row in report["changed"] + report["lost"] if "still_sampled" not in row]
    return {step_in(name) for name in names} - {None}


def counters(flag):
    def compare(old, new, before, after):
        train(old, before.save(), "old.profraw", f"{flag}-generate")
        profvet("convert", "old.profraw", "--to", "indexed", "--llvm", new, "-o", "kept")
        train(new, after.save(), "fresh", f"{flag}-generate")
        return counted_functions(compile_to_ir(new, after.path, f"{flag}-use=kept"))

    return compare


def second_stage(old, new, before, after):
    """A function that the second stage counted gets a count far from the first's, which shows whose was applied."""
    train(old, before.save(), "first.profraw", "-fprofile-generate")
    profvet("merge", "first.profraw", "--llvm", old, "-o", "first")
    train(old, before.path, "second.profraw", "-fprofile-use=first", "-fcs-profile-generate")
    profvet("merge", "first.profraw", "--weighted-input=1000,second.profraw", "--llvm", new, "-o", "kept")
    profvet("merge", "first.profraw", "--llvm", new, "-o", "first")
    train(new, after.save(), "fresh", "-fprofile-use=first", "-fcs-profile-generate")
    ir = compile_to_ir(new, after.path, "-fprofile-use=kept")
    return counted_functions(re.sub(r'(entry_count", i64 )\d{1,3}\b', r"\g<1>0", ir))


def write_probe_samples(release, source, output):
    """Sampling needs hardware, so the counts are made up. The names and checksums are the compiler's."""
    ir = compile_to_ir(release, source, "-g", "-fpseudo-probe-for-profiling")
    probed = re.findall(r'!\{i64 -?\d+, i64 (\d+), !"([^"]+)"', ir)
    Path(output).write_text("".join(f"{name}:900:900\n 1: 900\n !CFGChecksum: {sum_}\n" for sum_, name in probed))


def probes(old, new, before, after):
    write_probe_samples(old, before.save(), "kept")
    write_probe_samples(new, after.save(), "fresh")
    # Later releases guess where the samples of a changed function belong, unless told not to.
    no_guesses = ("-mllvm", "-salvage-stale-profile=false") if new >= 19 else ()
    flags = ("-g", "-fpseudo-probe-for-profiling", "-fprofile-sample-use=kept", *no_guesses)
    return counted_functions(compile_to_ir(new, after.path, *flags))


KINDS = {"ir": counters("-fprofile"), "front-end": counters("-fprofile-instr"), "cs": second_stage, "probes": probes}


@pytest.mark.parametrize("seed", range(CASES))
@pytest.mark.parametrize("kind", KINDS)
def test_stale_functions_are_those_that_clang_discards(kind, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(f"{kind} {seed}")
    old, new = rng.choice(RELEASES), rng.choice(RELEASES)
    before = generate(rng)
    applied = KINDS[kind](old, new, before, edit(rng, before))
    discarded = {function.name for function in before.functions} - applied
    assert stale_functions(new, "kept", "fresh") == discarded, f"clang {old} to {new}"
