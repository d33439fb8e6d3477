"""Real programs give the warnings of a coverage report for the causes that these name, and for no others."""

import re

import pytest
from support.command import profvet, run, write
from toolchain import llvm, require_profile_runtime

FORKS = """#include <sys/wait.h>
#include <unistd.h>
int split(void) {
    int child = fork();
    if (child >= 0) return child;
    return -1;
}
int main(void) { return split() > 0 && wait(0) < 0; }
"""
HEADER = "inline int clamp(int x) { return x < 0 ? 0 : x; }\n"


def build_and_run(release, name, source, *flags, profile=None):
    require_profile_runtime(release)
    llvm(release, "clang", "-fprofile-instr-generate", "-fcoverage-mapping", *flags, source, "-o", name)
    run(f"./{name}", env={"LLVM_PROFILE_FILE": f"runs/{profile or name}.profraw"})


def warnings(done):
    return re.findall(r"warning\[([\w-]+)\]: (\w+): ", done.stdout + done.stderr)


def test_a_fork_in_continuous_mode():
    build_and_run(22, "forks", write("forks.c", FORKS), "-fprofile-continuous", profile="%cforks")
    assert ("negative-count", "split") in warnings(profvet("report", "--instr-profile=runs", "forks"))
    assert ("negative-count", "split") in warnings(profvet("check", "runs", "--binary=forks"))


def test_the_remedy_for_a_fork():
    build_and_run(22, "forks", write("forks.c", FORKS), profile="%m")
    assert warnings(profvet("report", "--instr-profile=runs", "forks")) == []


@pytest.mark.parametrize("release", [14, 22])
def test_only_the_edited_function_is_stale(release):
    build_and_run(release, "user", write("user.cc", HEADER + "int main() { return clamp(-1); }\n"))
    source = HEADER + "int edited(int x) { return x; }\nint main() { return edited(0); }\n"
    build_and_run(release, "other", write("other.cc", source))
    llvm(release, "llvm-profdata", "merge", "runs", "-o", "sum")
    words = ["report", "--instr-profile=sum", "other", "--object=user"]
    assert "mismatched data" in llvm(22, "llvm-cov", *words).stderr
    assert profvet(*words).stderr == ""
    build_and_run(release, "other", write("other.cc", source.replace("return x;", "return x ? 1 : 0;")))
    assert warnings(profvet(*words)) == [("stale-function", "_Z6editedi")]
