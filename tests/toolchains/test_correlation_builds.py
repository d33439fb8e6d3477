"""Correlated builds give what the same build gives with its records in the raw file, and what llvm-profdata gives."""

import os
import struct
from pathlib import Path

import pytest
from support.command import profvet, run, write
from support.instr import counters_in
from toolchain import llvm, require_profile_runtime

SHARED = """
template <class T> T clamp(T value) { return value > 3 && value < 9 ? 3 : value; }
inline int twice(int value) { return value ? 2 * value : 1; }
int work(int);
"""
MAIN = """
namespace outer { struct shape { int sides(int n) { return [n] { return n > 1 ? n : 0; }(); } }; }
int never_linked(int n) { return n ? 1 : 2; }
int (*volatile target)(int) = work;
int main(int argc, char **) { return !(target(argc) + twice(argc) + clamp(argc) + outer::shape().sides(argc)); }
"""
WORK = """
static int step(int n) { return n % 3 ? clamp(n) : twice(n); }
int work(int n) { int sum = 0; for (int i = 0; i < 20 * n; i++) sum += step(i); return sum; }
"""
IR = "-O1 -fprofile-generate -mllvm -disable-vp"
FRONT_END = "-fprofile-instr-generate -fcoverage-mapping"
COLLECTED = "-ffunction-sections -fdata-sections -Wl,--gc-sections"
OPTION = {"debug-info": "--debug-info", "binary": "--binary-file"}


@pytest.fixture(autouse=True)
def sources():
    write("main.cpp", SHARED + MAIN)
    write("work.cpp", SHARED + WORK)


def correlating(release, kind):
    flag = "-debug-info-correlate" if release < 18 else f"-profile-correlate={kind}"
    return f"-g -mllvm {flag}"


def build(release, flags):
    require_profile_runtime(release)
    llvm(release, "clang", "-fno-exceptions", "-Wl,--build-id", *flags.split())


def profile(program):
    run(f"./{program}", env={**os.environ, "LLVM_PROFILE_FILE": f"{program}.profraw"})
    return f"{program}.profraw"


def merged(*args):
    done = profvet("merge", "--text", "-o", "-", *args)
    assert all("cannot hold binary IDs" in line for line in done.stderr.splitlines())
    assert "main" in done.stdout
    return done.stdout


def by_llvm(release, *args):
    llvm(release, "llvm-profdata", "merge", *args, "-o", "llvm.profdata")
    return merged("llvm.profdata")


@pytest.mark.parametrize(
    ("release", "kind", "flags"),
    [
        (14, "debug-info", f"{IR} -gdwarf-4 -no-pie"),
        (16, "debug-info", f"{IR} {COLLECTED}"),
        (19, "debug-info", f"{IR} -mllvm -pgo-block-coverage -gz=zlib"),
        (22, "debug-info", f"{FRONT_END} {COLLECTED} -fuse-ld=lld"),
        (22, "debug-info", f"{IR} -mllvm -pgo-temporal-instrumentation"),
        (19, "binary", f"{FRONT_END} {COLLECTED} -no-pie"),
        (22, "binary", IR),
    ],
)
def test_as_llvm_profdata(release, kind, flags):
    build(release, f"{flags} {correlating(release, kind)} main.cpp work.cpp -o app")
    args = (f"{OPTION[kind]}=app", profile("app"))
    assert merged(*args) == by_llvm(release, *args)


@pytest.mark.parametrize(
    ("kind", "flags"),
    [
        ("binary", f"{FRONT_END} -fcoverage-mcdc"),
        ("binary", f"{IR} -mllvm -pgo-block-coverage -mllvm -pgo-temporal-instrumentation"),
        ("debug-info", f"{FRONT_END} -gsplit-dwarf"),
    ],
)
def test_as_an_ordinary_build(kind, flags):
    build(22, f"{flags} main.cpp work.cpp -o whole")
    build(22, f"{flags} {correlating(22, kind)} main.cpp work.cpp -o app")
    assert merged(OPTION[kind], "app", profile("app")) == merged(profile("whole"))


def test_split_debug_info_that_is_missing():
    build(22, f"{IR} {correlating(22, 'debug-info')} -gsplit-dwarf main.cpp work.cpp -o app")
    Path("app-work.dwo").unlink()
    assert "counters that ran" in profvet("check", "--debug-info=app", profile("app")).stdout
    Path("app-main.dwo").unlink()
    assert "app-main.dwo is missing" in profvet("check", "--debug-info=app", "app.profraw", status=2).stderr


def test_a_library_and_an_ordinary_object():
    build(22, f"{FRONT_END} -fPIC -shared work.cpp -o whole.so")
    build(22, f"{FRONT_END} main.cpp ./whole.so -o whole")
    build(22, f"{FRONT_END} {correlating(22, 'debug-info')} -fPIC -shared work.cpp -o work.so")
    build(22, f"{FRONT_END} {correlating(22, 'binary')} main.cpp ./work.so -o app")
    expected = merged(profile("whole"))
    assert merged("--binary-file=app", "--debug-info=work.so", profile("app")) == expected
    assert "wrong-binary" in profvet("check", "--binary-file=app", "app.profraw", status=1).stdout

    build(22, f"{FRONT_END} -c work.cpp")
    build(22, f"{FRONT_END} {correlating(22, 'binary')} main.cpp work.o -o mixed")
    assert merged("--binary-file=mixed", profile("mixed")) == expected


@pytest.mark.parametrize("kind", OPTION)
@pytest.mark.parametrize(
    ("target", "magic"), [("powerpc64-linux", b"\xfflprofr\x81"), ("mips-linux", b"\xfflprofR\x81")]
)
def test_big_endian(kind, target, magic):
    write("two.c", "int other(int n) { return n ? 3 : 4; }\nint main(void) { return other(1); }\n")
    flags = f"--target={target} {FRONT_END} {correlating(22, kind)} -c two.c"
    llvm(22, "clang", *flags.split())
    run("ld.lld", "-e", "main", "two.o", "-o", "app")
    write("app.profraw", magic + struct.pack(">15Q3Q", 10, 0, 0, 0, 3, *[0] * 9, 2, 7, 5, 1))
    assert counters_in(merged(f"{OPTION[kind]}=app", "app.profraw")) == {"other": [7, 5], "main": [1]}
