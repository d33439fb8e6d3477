"""ci/quickstart, ci/test and the action on systems without apt. Stand-ins play the package managers and CMake, so this
shows what the scripts ask for, and not that a real system has it."""

import re
import shutil
from pathlib import Path

import pytest
from installing import copy_cut, copy_valid
from support.command import PROFVET, ROOT, run, write

SCRIPTS = ["ci/quickstart", "ci/test", "ci/action", "ci/pre-commit", "ci/exercise", "ci/common.sh"]
SCRIPTS += ["ci/parts/other-systems.sh"]
# All that the scripts may expect of a system. It lacks nproc, as macOS does.
TOOLS = ["bash", "sh", "env", "dirname", "mkdir", "mktemp", "mv", "cp", "rm", "ln", "head", "sed", "getconf"]
NEW_IN_BASH_4 = r"\b(mapfile|readarray|coproc)\b|(declare|local) -\w*[An]|\$\{\w+(,|\^|@)|&>>|\|&|;;?&|\[\[ -v "


def stand_in(path, body=""):
    write(path, f'#!/bin/sh\necho "${{0##*/}} $*" >>"$HOME/calls"\n{body}\n').chmod(0o755)


def system(kernel, **programs):
    """Makes a copy of the scripts, and a PATH that has these stand-ins. Returns a function that runs a script."""
    for script in SCRIPTS:
        write(script, (ROOT / script).read_text()).chmod(0o755)
    program = "profvet.exe" if kernel.startswith("MINGW") else "profvet"
    cmake = f'if [ "$1" = --build ]; then mkdir -p "$2"; ln -sf "{PROFVET}" "$2/{program}"; fi'
    cmake += '\necho "with $CMAKE_PREFIX_PATH $PROFVET_PYTHON_FOLDER $CMAKE_GENERATOR" >>"$HOME/calls"'
    for name, body in {"uname": f"echo {kernel}", "cmake": cmake, "ctest": "", "sudo": '"$@"', **programs}.items():
        stand_in(f"bin/{name}", body)
    for tool in TOOLS:
        Path("bin", tool).symlink_to(shutil.which(tool))
    here = Path.cwd()
    env = {"PATH": f"{here}/bin", "HOME": str(here), "BASH_COMPAT": "32", "MSYS2_LOCATION": f"{here}/msys64"}
    return lambda *argv, status=0, **more: run(*argv, status=status, env={**env, **more})


def calls(start):
    return [line.split() for line in Path("calls").read_text().splitlines() if line.startswith(start)]


# Each has cmake already, and nothing else.
HOMEBREW = {"brew": 'case $1 in list) [ "$3" = cmake ] ;; --prefix) echo "/brew/$2" ;; esac'}
SYSTEMS = {
    "brew install": ("Darwin", HOMEBREW, "libarchive", "cmocka"),
    "apk add": ("Linux", {"apk": '[ "$1" = add ] || [ "$3" = cmake ]'}, "libarchive-dev", "cmocka-dev"),
    "dnf install": ("Linux", {"dnf": "", "rpm": '[ "$3" = cmake ]'}, "libarchive-devel", "libcmocka-devel"),
}


@pytest.mark.parametrize("installer", SYSTEMS)
def test_missing_packages_are_installed(installer):
    kernel, programs, for_build, for_tests = SYSTEMS[installer]
    script = system(kernel, **programs)
    assert script("ci/quickstart", "--version").stdout.startswith("profvet version")
    (installed,) = calls(installer)
    assert for_build in installed
    assert not {"cmake", for_tests} & set(installed)
    script("ci/test")
    assert for_tests in calls(installer)[-1]
    (ctest,) = calls("ctest")
    assert int(ctest[ctest.index("--parallel") + 1]) >= 1


@pytest.mark.parametrize("installer", SYSTEMS)
def test_docs_name_the_packages(installer):
    kernel, programs, *_ = SYSTEMS[installer]
    system(kernel, **programs)("ci/test")
    (row,) = re.findall(rf"^\|.*`{installer}`.*", (ROOT / "docs/install.md").read_text(), re.M)
    asked = {word for call in calls(installer) for word in call[2:] if not word.startswith("-")}
    assert asked | {"cmake"} == {word for cell in re.findall("`(.*?)`", row)[1:] for word in cell.split()}


def test_cmake_is_shown_what_homebrew_keeps_aside():
    system("Darwin", **HOMEBREW)("ci/test")
    assert calls("with")[0] == ["with", "/brew/libarchive:/brew/", "/brew/pytest/libexec/bin"]


def test_failed_installation_names_the_packages():
    done = system("Linux", apk="exit 1")("ci/quickstart", status=2)
    assert re.search("apk could not install gcc .*zlib-dev", done.stderr)


def test_mac_without_homebrew_is_told_what_to_install():
    assert "install Homebrew, or else cmake" in system("Darwin")("ci/quickstart", status=2).stderr


def test_unknown_system_is_told_what_is_expected():
    done = system("FreeBSD")("ci/quickstart", "--version")
    assert re.search("equivalents of Debian's gcc .*zlib1g-dev", done.stderr)


def use_action(script, path, status):
    job = {"RUNNER_TEMP": str(Path("job").resolve()), "GITHUB_PATH": "path.txt", "INPUT_INSTALL_ONLY": "false"}
    return script("ci/action", status=status, INPUT_PATHS=str(path), INPUT_OPTIONS="", **job).stdout


def test_action_on_macos():
    script = system("Darwin", **HOMEBREW)
    use_action(script, copy_valid(), 0)
    assert "::error file=cut.profraw" in use_action(script, copy_cut(), 1)
    assert len(calls("brew install")) == len(calls("cmake --build")) == 1


def test_action_on_windows():
    dll = write("msys64/ucrt64/bin/zlib1.dll", "").resolve()
    script = system("MINGW64_NT-10.0", ldd=f"echo ' ntdll.dll => /c/ntdll.dll (0x1)\n zlib1.dll => {dll} (0x2)'")
    stand_in("msys64/usr/bin/pacman", '[ "$1" = --sync ]')
    assert "::error file=cut.profraw" in use_action(script, copy_cut(), 1)
    use_action(script, copy_valid(), 0)
    (installed,) = calls("pacman --sync")
    assert "mingw-w64-ucrt-x86_64-libarchive" in installed
    assert calls("with")[0] == ["with", "Ninja"]
    folder = Path(Path("path.txt").read_text().splitlines()[0])
    assert {path.name for path in folder.iterdir()} == {"profvet.exe", "zlib1.dll"}


@pytest.mark.parametrize("script", SCRIPTS)
def test_nothing_needs_bash_4(script):
    assert re.search(NEW_IN_BASH_4, (ROOT / "ci/release").read_text())
    assert not re.search(NEW_IN_BASH_4, (ROOT / script).read_text())
