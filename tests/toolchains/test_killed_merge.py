"""Each llvm-profdata is killed, by a limit on the file's size, while it writes."""

import resource
import shutil

import pytest
from support.command import profvet, run, write
from support.counts import counters
from support.reports import instr, only
from toolchain import RELEASES, missing

FUNCTIONS = {f"step_{number}": [number, 7] for number in range(2000)}


def kill_while_writing(release, *args):
    tool = shutil.which(f"llvm-profdata-{release}") or missing(f"llvm-profdata-{release}")

    def limit():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000))

    assert run(tool, "merge", *args, "-o", "killed", status=None, preexec_fn=limit).returncode != 0
    only("unfinished-file", "killed")


@pytest.mark.parametrize("release", RELEASES)
def test_indexed(release):
    kill_while_writing(release, instr("in", FUNCTIONS, "csir"))
    profvet("repair", "killed", "-o", "out")
    kept = counters("out")
    assert len(kept) > 300
    assert kept.items() <= FUNCTIONS.items()


@pytest.mark.parametrize(("release", "form"), [(13, "extbinary"), (22, "extbinary"), (16, "compbinary")])
def test_samples(release, form):
    text = "".join(f"{name}:9:1\n 1: 4\n 2: 5\n" for name in FUNCTIONS)
    kill_while_writing(release, "--sample", f"--{form}", write("in", text))
