"""Each way to get the command gives one that works away from the checkout."""

import gzip
import re
import tarfile
from pathlib import Path

import pytest
from installing import BUILD, BUILD_SECONDS, JOBS, check_and_convert, cmake_build, copy_valid, git, needed_libraries
from support.command import ROOT, profvet, run

VERSION = profvet("--version").stdout.split()[2].rstrip(",")


def files_in(folder):
    return {str(path.relative_to(folder)) for path in Path(folder).rglob("*") if not path.is_dir()}


def test_installed_files(prefix):
    found = {re.sub(r"^lib(64|/[^/]+-gnu)?/|(?<=targets)-\w+", "", name) for name in files_in(prefix)}
    assert found == {
        "bin/profvet",
        "cmake/profvet/profvet-config-version.cmake",
        "cmake/profvet/profvet-config.cmake",
        "cmake/profvet/profvet-targets.cmake",
        "include/profvet.h",
        *(f"include/profvet/{path.name}" for path in (ROOT / "lib/include/profvet").iterdir()),
        "libexec/profvet/llvm-cov",
        "libexec/profvet/llvm-profdata",
        "libprofvet.a",
        "libprofvet.so",
        "libprofvet.so.0",
        f"libprofvet.so.{VERSION}",
        "pkgconfig/profvet.pc",
        "share/bash-completion/completions/profvet",
        "share/doc/profvet/LICENSE",
        "share/doc/profvet/install.md",
        "share/doc/profvet/libarchive-notice",
        "share/man/man1/profvet.1",
        "share/zsh/site-functions/_profvet",
    }
    for path in (*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")):
        assert not [place for place in (ROOT, BUILD, prefix.parent, "/usr/local") if str(place) in path.read_text()]


def test_moved_installation(prefix):
    check_and_convert(prefix / "bin/profvet")
    link = prefix / "libexec/profvet/llvm-profdata"
    assert link.resolve() == prefix / "bin/profvet"
    run(link, "merge", "-sparse", copy_valid(), "-o", "merged.profdata")
    assert "ok: indexed" in profvet("check", "merged.profdata").stdout
    assert (prefix / "libexec/profvet/llvm-cov").resolve() == prefix / "bin/profvet"


def test_libarchive_is_embedded_with_its_notice(prefix):
    assert not [name for name in needed_libraries(prefix / "bin/profvet") if re.search("archive|xml|icu|c[+]", name)]
    assert "Tim Kientzle" in (prefix / "share/doc/profvet/libarchive-notice").read_text()


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    return folder


def test_deb(packages):
    (deb,) = packages.glob(f"profvet_{VERSION}_*.deb")
    run("dpkg-deb", "--extract", deb, "root")
    usr = Path("root/usr").resolve()
    check_and_convert(usr / "bin/profvet")
    assert (usr / "libexec/profvet/llvm-profdata").resolve() == usr / "bin/profvet"
    assert {"zsh/vendor-completions/_profvet", "doc/profvet/copyright"} <= files_in(usr / "share")
    assert gzip.decompress((usr / "share/man/man1/profvet.1.gz").read_bytes()) == (ROOT / "docs/profvet.1").read_bytes()

    depends = {entry.split()[0] for entry in run("dpkg-deb", "--field", deb, "Depends").stdout.split(",")}
    libraries = needed_libraries(usr / "bin/profvet")
    assert "libmd.so.0" in libraries
    for library in libraries:
        owners = {line.split(":")[0] for line in run("dpkg", "--search", f"*/{library}").stdout.splitlines()}
        assert owners & depends, library
    assert "ldconfig" in run("dpkg-deb", "--info", deb, "postinst").stdout


def test_deb_passes_lintian(packages):
    (deb,) = packages.glob("*.deb")
    run("lintian", "--fail-on", "error", deb, timeout=600)


def test_tarball(packages, prefix):
    (tarball,) = packages.glob(f"profvet-{VERSION}-*.tar.gz")
    with tarfile.open(tarball) as archive:
        (top,) = {name.split("/")[0] for name in archive.getnames()}
    run("tar", "xf", tarball)
    assert files_in(top) == files_in(prefix)
    check_and_convert(Path(top, "bin/profvet"))


def test_clone(url):
    git("clone", "--quiet", url, "clone")
    cmake_build("clone", "clone/build")
    run("cmake", "--install", "clone/build", "--prefix", Path("prefix").resolve())
    run("rm", "-rf", "clone")
    check_and_convert("prefix/bin/profvet")


def test_static_preset():
    """In the preset's own folder, so that a second run builds only what has changed."""
    run("cmake", "--preset", "static", cwd=ROOT)
    run("cmake", "--build", "--preset", "static", "--parallel", JOBS, cwd=ROOT, timeout=BUILD_SECONDS)
    program = ROOT / "build-static/profvet"
    assert program.stat().st_size <= 5_000_000
    assert needed_libraries(program) == set()
    check_and_convert(program)
    run("tar", "--zstd", "-cf", "valid.tar.zst", "valid.profraw")
    run("zip", "valid.zip", "valid.profraw")
    run(program, "check", "valid.tar.zst", "valid.zip", "--expect-files", "2")
    # It has elfutils, so it judges a binary as the ordinary build does.
    args = ("check", "--binary", BUILD / "profvet", "valid.profraw")
    assert run(program, *args, status=1).stdout == profvet(*args, status=1).stdout


def checksums_in(folder):
    """Checks a folder's SHA256SUMS, and returns the names that it lists."""
    lines = run("sha256sum", "--check", "SHA256SUMS", cwd=folder).stdout.splitlines()
    return {line.removesuffix(": OK") for line in lines}


def test_release_archive():
    """It shares the preset's folder, and so builds nothing after the test above."""
    assert "x86_64 passed ci/exercise" in run(ROOT / "ci/release", "-o", "out", "x86_64", timeout=BUILD_SECONDS).stderr
    top = Path(f"profvet-{VERSION}-linux-x86_64")
    assert checksums_in("out") == {f"{top}.tar.gz", f"profvet-{VERSION}-source.tar.gz"}
    run("tar", "xf", f"out/{top}.tar.gz")
    assert checksums_in(top) == files_in(top) - {"SHA256SUMS"}
    check_and_convert(top / "bin/profvet")

    notices = top / "notices"
    packages = {line.split()[0] for line in (notices / "packages.txt").read_text().splitlines()}
    libraries = [
        "libc6",
        "zlib1g",
        "libmd",
        "libyaml",
        "libelf",
        "libdw",
        "libarchive",
        "liblzma",
        "libzstd",
        "libbz2",
        "nettle",
    ]
    assert packages >= {f"{library}-dev" for library in libraries}
    assert all("copyright" in (notices / package / "copyright").read_text().lower() for package in packages)
    assert {"libc6-dev/LGPL-2.1", "libelf-dev/LGPL-3", "libelf-dev/GPL-3"} <= files_in(notices)


def test_release_refuses_an_unknown_platform():
    assert "'x86' is none of aarch64" in run(ROOT / "ci/release", "-o", "out", "x86", status=2).stderr


def test_exercise_fails_for_a_command_that_accepts_all():
    done = run(ROOT / "ci/exercise", "true", status=2)
    assert "cut-in-counters.profraw --format json exited with 0, not 1" in done.stderr
