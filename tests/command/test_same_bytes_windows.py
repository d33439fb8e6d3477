"""profvet.exe writes what the build for Linux does. $PROFVET_NATIVE names that one."""

import os
import shutil
from pathlib import Path

import pytest
from support.command import CORPUS, PROFVET, ROOT, run

NATIVE = os.environ.get("PROFVET_NATIVE", ROOT / "build/profvet")
FOLDER = "größe 測"
INPUTS = {
    "raw": "raw/v10-ir.profraw",
    "big": "raw/v10-big-endian.profraw",
    "old": "raw/v4-ir.profraw",
    "rust": "raw/v10-rust.profraw",
    "traces": "raw/v10-temporal.profraw",
    "vtables": "raw/v11-vtables.profraw",
    "samples": "sample-text/plain.txt",
    "contexts": "sample-text/context-probes.txt",
    "exe": "objects/pe64-correlated.exe",
    "exe-run": "object-runs/pe64-correlated.profraw",
}
COMMANDS = [
    "merge @raw @raw @big @old -o @out",
    "merge @vtables --text -o @out",
    "merge @traces @traces -j2 -o @out",
    "merge --binary-file @exe @exe-run -o @out",
    "merge --sample @samples --gcc -o @out",
    "merge --sample @contexts --extbinary --compress-all-sections --use-md5 -o @out",
    "convert @raw --to indexed --llvm 13 -o -",
    "convert @raw --to raw --llvm 16 -o @out",
    "show --all-functions --counts --ic-targets --memop-sizes --detailed-summary @raw",
    "show --function ^_R.*[[:digit:]]+(main|step) @rust",
    "show --sample --show-format json @samples",
    "overlap @raw @old",
    "order @traces",
    "diff @raw @old",
    "explain @vtables",
    "repair @cut -o @out",
    "check --format json @raw @cut @samples",
    "check --format sarif --llvm 14 @cut @raw",
    "check --format junit @",
]


def results_of(program, command):
    Path(FOLDER, "out").unlink(missing_ok=True)
    done = run(program, *(word.replace("@", f"{FOLDER}/") for word in command.split()), status=None, binary=True)
    written = Path(FOLDER, "out").read_bytes() if "@out" in command else done.stdout
    assert written, done.stderr
    return done.returncode, done.stdout, done.stderr, written


@pytest.mark.parametrize("command", COMMANDS)
def test_both_builds_agree(command):
    Path(FOLDER).mkdir()
    for name, source in INPUTS.items():
        shutil.copy(CORPUS / source, Path(FOLDER, name))
    Path(FOLDER, "cut").write_bytes(Path(FOLDER, "raw").read_bytes()[:-8])
    assert results_of(PROFVET, command) == results_of(NATIVE, command)
