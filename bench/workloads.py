"""Writes the benchmark's inputs into DIR: workloads.py DIR [SEED].

The raw profiles come from running programs built by clang 22. The programs' source and the
sample profiles are generated. Needs Debian's clang-22, libclang-rt-22-dev and llvm-22.
"""

import os
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")

MODULES, FEW_MODULES, FUNCTIONS = 40, 8, 2000
# For each kind of instrumentation: clang's flags, of which the first also links, and how many modules are built so.
KINDS = {
    "cov": (["-fprofile-instr-generate"], MODULES),
    "pgo": (["-fprofile-generate"], MODULES),
    "mcdc": (
        ["-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc", "-Dif(c)=if (x > 3 && (c))"],
        FEW_MODULES,
    ),
    "bytes": (["-fprofile-generate", "-mllvm", "-pgo-block-coverage"], FEW_MODULES),
}
WORDS = re.findall(
    r"\w+",
    """buffer cache channel client codec context cursor decoder entry event frame graph
    handler index layout lexer manager node option packet parser queue reader record request resolver scheduler
    session socket stream table task token value visitor writer""",
)
VERBS = re.findall(
    r"\w+", "append build close compute create drain emit find flush get insert load open parse read reset set update"
)
MAIN = """
extern "C" int atoi(const char *);
using Entry = void (*)(unsigned);
extern "C" Entry __start_entries[], __stop_entries[];
int main(int, char **argv) {
  for (Entry *e = __start_entries; e != __stop_entries; ++e) (*e)(atoi(argv[1]));
}
"""


def sh(*argv: object, env: dict[str, str] | None = None) -> None:
    subprocess.run([str(arg) for arg in argv], check=True, env=env)


def each(job: Callable[[Item], None], items: Iterable[Item]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(job, items))


def identifier(rng: random.Random, words: int) -> str:
    return "_".join(rng.choice(WORDS) for _ in range(words))


def module_source(rng: random.Random, number: int) -> str:
    lines = [
        f"namespace product::{identifier(rng, 2)}_{number} {{",
        "using Fn = unsigned (*)(unsigned);",
        "char scratch[512];",
        "unsigned leaf_a(unsigned x) { return x + 1; }",
        "unsigned leaf_b(unsigned x) { return x * 3; }",
        "unsigned leaf_c(unsigned x) { return x ^ 5; }",
        "Fn leaves[] = {leaf_a, leaf_b, leaf_c};",
    ]
    names = []
    for index in range(FUNCTIONS):
        scope, name = identifier(rng, rng.randint(1, 4)), f"{rng.choice(VERBS)}_{identifier(rng, 2)}_{index}"
        body = "".join(
            f" if (x & {1 << rng.randrange(12)}) x += {rng.randrange(99)};"
            for _ in range(min(int(rng.expovariate(0.25)), 40))
        )
        if rng.random() < 0.15:
            body += " x += leaves[x % 3](x);"
        if rng.random() < 0.05:
            body += " __builtin_memset(scratch, 0, x % 300);"
        linkage = "static " if rng.random() < 0.2 else ""
        lines.append(f"namespace {scope} {{ {linkage}unsigned {name}(unsigned x) {{{body} return x; }} }}")
        names.append(f"{scope}::{name}")
    lines += [
        "Fn functions[] = {" + ",".join(names) + "};",
        f"static void run(unsigned x) {{ x = x * 2654435761u + {number};"
        f" for (int i = 0; i < {FUNCTIONS // 4}; ++i) {{"
        f" x = x * 1664525u + 1013904223u; unsigned f = (x >> 8) % {FUNCTIONS};"
        f" for (unsigned n = 0; n <= (x >> 28); ++n) functions[f * f / {FUNCTIONS}](x + n * 977); }} }}",
        '__attribute__((used, section("entries"))) static void (*hook)(unsigned) = run;',
        "}",
    ]
    return "\n".join(lines)


def compile_unit(job: tuple[str, str]) -> None:
    kind, unit = job
    flags, _ = KINDS[kind]
    sh("clang++-22", "-std=c++17", "-w", "-c", *flags, f"src/{unit}.cc", "-o", f"src/{unit}.{kind}.o")


def profile(folder: str, name: str, kind: str, modules: Iterable[int], runs: int) -> None:
    """Links the modules into a program, and leaves a raw profile of each of its runs in the folder."""
    Path(folder).mkdir(exist_ok=True)
    program = f"src/{folder}-{name}"
    flags, _ = KINDS[kind]
    objects = [f"src/m{number}.{kind}.o" for number in modules]
    sh("clang-22", flags[0], "-Wl,--build-id", f"src/main.{kind}.o", *objects, "-o", program)
    each(lambda run: sh(program, run, env={"LLVM_PROFILE_FILE": f"{folder}/{name}-{run}.profraw"}), range(runs))
    os.unlink(program)


def write_instrumented(rng: random.Random) -> None:
    Path("src/main.cc").write_text(MAIN)
    for number in range(MODULES):
        Path(f"src/m{number}.cc").write_text(module_source(rng, number))
    units = ["main"] + [f"m{number}" for number in range(MODULES)]
    each(compile_unit, [(kind, unit) for kind, (_, modules) in KINDS.items() for unit in units[: 1 + modules]])

    profile("one-binary", "app", "cov", range(MODULES), 100)
    profile("value-profiles", "app", "pgo", range(MODULES), 40)
    for number in range(4):
        profile("small-files", f"t{number}", "cov", [number], 500)
    for number in range(50):
        profile("many-binaries", f"t{number}", "cov", rng.sample(range(MODULES), rng.randint(5, 20)), 1)
    profile("mcdc", "app", "mcdc", range(FEW_MODULES), 100)
    profile("single-byte", "app", "bytes", range(FEW_MODULES), 200)
    # The runtimes of a program and of its shared libraries append to one file.
    Path("shared-libraries").mkdir()
    for run in range(500):
        modules = [Path(f"small-files/t{number}-{run}.profraw").read_bytes() for number in range(4)]
        Path(f"shared-libraries/{run}.profraw").write_bytes(b"".join(modules))
    Path("indexed").mkdir()
    each(
        lambda run: sh(
            "llvm-profdata-22", "merge", f"value-profiles/app-{run}.profraw", "-o", f"indexed/{run}.profdata"
        ),
        range(16),
    )
    sh("llvm-profdata-22", "merge", "--text", "indexed/0.profdata", "-o", "instr.proftext")


def sample_body(
    shape: random.Random, rng: random.Random, names: list[str], depth: int, inline: bool
) -> tuple[list[str], int]:
    """The lines of one function: `shape` fixes its structure, `rng` its counts."""
    lines: list[str] = []
    total = line = 0
    for _ in range(1 + min(int(shape.expovariate(0.12)), 80)):
        line += shape.randint(1, 3)
        place = " " * depth + (f"{line}.{shape.randint(1, 9)}" if shape.random() < 0.2 else str(line))
        roll, count = shape.random(), int(rng.paretovariate(0.7)) % 10**7
        if inline and roll < 0.16 / depth and depth < 6:
            body, count = sample_body(shape, rng, names, depth + 1, inline)
            lines += [f"{place}: {shape.choice(names)}:{count}", *body]
        else:
            lines.append(f"{place}: {count}" + (f" {shape.choice(names)}:{count}" if roll > 0.85 else ""))
        total += count
    return lines, total


def write_samples(rng: random.Random) -> None:
    def mangled(index: int) -> str:
        parts = ["product", identifier(rng, 2), identifier(rng, rng.randint(1, 4)), f"{rng.choice(VERBS)}_{index}"]
        return "_ZN" + "".join(f"{len(part)}{part}" for part in parts) + "Ej"

    def write(path: str, heads: list[str], inline: bool) -> None:
        with open(path, "w") as out:
            for head in heads:
                body, total = sample_body(random.Random(head), rng, names, 1, inline)
                out.write(f"{head}:{total}:{total // 20}\n" + "\n".join(body) + "\n")

    def to_extbinary(source: str, target: str) -> None:
        sh("llvm-profdata-22", "merge", "--sample", "--extbinary", source, "-o", target)

    names = [mangled(index) for index in range(40000)]
    write("sample.proftext", names, True)
    to_extbinary("sample.proftext", "sample.afdo")
    contexts = {
        "["
        + "".join(f"{rng.choice(names[:3000])}:{rng.randint(1, 40)} @ " for _ in range(rng.randrange(6)))
        + rng.choice(names)
        + "]"
        for _ in range(80000)
    }
    write("src/contexts.proftext", sorted(contexts), False)
    to_extbinary("src/contexts.proftext", "contexts.afdo")
    Path("sample-hosts").mkdir()
    for host in range(8):
        write("src/host.proftext", rng.sample(names, 20000), True)
        to_extbinary("src/host.proftext", f"sample-hosts/{host}.afdo")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    if (folder / "done").exists():
        return
    (folder / "src").mkdir(parents=True)
    os.chdir(folder)
    rng = random.Random(sys.argv[2] if len(sys.argv) > 2 else "1")
    write_instrumented(rng)
    write_samples(rng)
    Path("done").touch()


if __name__ == "__main__":
    main()
