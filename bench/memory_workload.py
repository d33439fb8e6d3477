"""Writes a program and its raw memory profile into DIR/memory: memory_workload.py DIR [SEED].

The program's source is generated. Needs Debian's clang-22 and libclang-rt-22-dev.
"""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

from workloads import sh

LAYERS, WIDTH, ARMS, STACKS = 24, 100, 4, 100_000
HEAD = """#include <stdlib.h>
#define INLINE static inline __attribute__((always_inline))
void *volatile kept;
static unsigned long long state = 1;
INLINE unsigned pick(void) { return (state = state * 6364136223846793005ull + 1) >> 62; }
INLINE void use(int size) { char *bytes = kept = malloc(size); bytes[0] = 1; free(bytes); }
"""
FLAGS = "-O1 -gmlt -fdebug-info-for-profiling -fno-omit-frame-pointer -fno-optimize-sibling-calls -Wl,--build-id"


def source(rng: Random) -> str:
    """Random descents through layers of functions, each of which calls the next through an inlined helper."""
    lines = [HEAD]
    for layer in reversed(range(LAYERS)):
        for number in range(WIDTH):
            lines += [f"INLINE void step{layer}_{number}(void) {{", "switch (pick()) {"]
            for arm in range(ARMS):
                is_last = layer == LAYERS - 1
                call = f"use({8 + 8 * arm + number})" if is_last else f"f{layer + 1}_{rng.randrange(WIDTH)}()"
                lines.append(f"case {arm}: {call}; break;")
            lines += ["}}", f"__attribute__((noinline)) void f{layer}_{number}(void) {{ step{layer}_{number}(); }}"]
    lines.append("int main(int argc, char **argv) { for (int i = atoi(argv[1]); i > 0; i--) f0_0(); }")
    return "\n".join(lines)


def record(stacks: int, path: Path) -> None:
    """Nearly every descent takes a way of its own."""
    with path.open("wb") as out:
        subprocess.run(["memory/app", str(stacks)], env={"MEMPROF_OPTIONS": "log_path=stdout"}, stdout=out, check=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.chdir(sys.argv[1])
    if Path("memory/done").exists():
        return
    Path("memory").mkdir()
    Path("memory/app.c").write_text(source(Random(sys.argv[2] if len(sys.argv) > 2 else "1")))
    sh("clang-22", "-fmemory-profile", *FLAGS.split(), "memory/app.c", "-o", "memory/app")
    record(STACKS, Path("memory/app.memprofraw"))
    Path("memory/done").touch()


if __name__ == "__main__":
    main()
