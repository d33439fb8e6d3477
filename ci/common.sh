# shellcheck shell=bash
# Package lists and helpers for the scripts in ci/, .ci/ and corpus/.
# This file, ci/quickstart, ci/test, ci/action and ci/pre-commit also run in macOS's bash 3.2.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# The LLVM releases that Debian 12 carries. tests/toolchains/toolchain.py has the same list.
debian_releases=(13 14 15 16 19 22)

say() { printf '== %s\n' "$*" >&2; }

stage() { say "[${SECONDS}s] $*"; }

die() {
    printf '%s: %s\n' "$0" "$*" >&2
    exit 2
}

# macOS has no nproc.
cores() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# Prints the Debian packages that one purpose needs.
packages_for() {
    case $1 in
    build)
        echo gcc libc6-dev make cmake zlib1g-dev libmd-dev libyaml-dev
        echo libelf-dev libdw-dev libarchive-dev liblzma-dev libzstd-dev libbz2-dev nettle-dev
        ;;
    test) packages_for fuzz-libraries && echo libcmocka-dev python3-pytest parallel g++ zstd xz-utils bzip2 zip strace time ;;
    lint) echo git clang-22 clang-format-22 clang-tidy-22 shellcheck mypy ;;
    fuzz) packages_for fuzz-libraries && echo python3 clang-22 llvm-22 libclang-rt-22-dev ;;
    fuzz-libraries) echo libjansson-dev libexpat1-dev ;;
    afl) echo afl++ libclang-rt-dev ;; # afl-clang-fast uses the default clang
    genhtml) echo lcov ;;
    memcheck) echo valgrind ;;
    bench) echo python3 time clang-22 lld-22 llvm-22 libclang-rt-22-dev ;;
    corpus) echo g++ gcc-multilib lld ;; # gcc-multilib displaces the cross compilers of ci/platform
    objects) echo clang-22 llvm-22 lld-22 libclang-rt-22-dev mingw-w64-x86-64-dev binutils-mingw-w64-x86-64 wine wine64 ;;
    install) echo git file dpkg-dev pkgconf man-db zsh pre-commit python3-yaml shellcheck lintian ;;
    release) echo git file dpkg-dev zip unzip ;;
    prove) echo frama-c-base why3 z3 ;;
    i386) echo gcc-i686-linux-gnu libc6-dev-i386-cross ;;
    s390x) echo gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user ;;
    aarch64) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
    windows) echo gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev wine wine64 dpkg-dev ;;
    fresh-root) echo git debootstrap ;;
    toolchains)
        local release
        echo lld python3 binutils time valgrind zstd xz-utils bzip2 lcov libxml2-utils
        for release in "${debian_releases[@]}"; do
            echo "clang-$release llvm-$release"
            case $release in
            13 | 15) echo "libclang-common-$release-dev" ;; # these have no separate runtime package
            *) echo "libclang-rt-$release-dev" ;;
            esac
        done
        ;;
    *) die "no package list is named $1" ;;
    esac
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_for PURPOSE...: installs those of their packages that are missing.
install_for() {
    local purpose package packages missing=()
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        # shellcheck source=ci/parts/other-systems.sh
        source "$root/ci/parts/other-systems.sh"
        for purpose; do install_on_other_system "$purpose"; done
        return
    fi
    for purpose; do
        packages=$(packages_for "$purpose")
        for package in $packages; do
            [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
                missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    as_root apt-get update -qq </dev/null >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
        </dev/null >&2
}

# Prints this machine's sources of Debian's own packages, as lines of a sources.list.
debian_sources() {
    local sources
    # shellcheck disable=SC2016 # these are apt's variables
    sources=$(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
        'Origin: Debian' 'Identifier: Packages' 'Component: main' | sort -u)
    [[ $sources ]] || die "apt knows no source of Debian's packages. This needs Debian, after apt-get update."
    echo "$sources"
}

# apt_fetch FOLDER ARCHITECTURE APT_COMMAND...: downloads packages or their sources into FOLDER. apt gets a state of its
# own, which leaves the machine's sources and its list of architectures as they are.
apt_fetch() {
    local state=$1/apt
    mkdir -p "$state"/{lists/partial,no-sources}
    debian_sources >"$state/sources.list"
    [[ $3 != source ]] || sed -i 's/^deb /deb-src /' "$state/sources.list"
    local apt=(apt-get -qq -o "APT::Architecture=$2" -o "APT::Architectures=$2"
        -o "APT::Sandbox::User=$(id -un)" -o "Dir::Etc::SourceList=$state/sources.list"
        -o "Dir::Etc::SourceParts=$state/no-sources" -o "Dir::State::Lists=$state/lists"
        -o Dir::State::Status=/dev/null -o "Dir::Cache=$state")
    "${apt[@]}" update >&2
    (cd "$1" && "${apt[@]}" "${@:3}" >&2)
    rm -r "$state"
}

# conda_install DIR SPEC...: installs from conda-forge into DIR, unless the same specs are there already.
conda_install() {
    local prefix=$1
    shift
    [[ -f $prefix/specs && $(<"$prefix/specs") == "$*" ]] && return
    command -v micromamba >/dev/null || die "micromamba is needed to install $* from conda-forge"
    say "Installing $* from conda-forge"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/specs"
}

# configure DIR [CMAKE_OPTION...], with DIR relative to the project's root.
configure() {
    cmake -S "$root" -B "$root/$1" "${@:2}"
}

# build DIR [BUILD_OPTION...]
build() {
    cmake --build "$root/$1" --parallel "$(cores)" "${@:2}"
}

# build_command_into FOLDER: builds the command alone. It appears in FOLDER only when it is whole.
build_command_into() {
    local scratch library
    mkdir -p "$1"
    scratch=$(mktemp -d "$1/build.XXXXXX")
    cmake -S "$root" -B "$scratch" >/dev/null
    cmake --build "$scratch" --parallel "$(cores)" --target profvet >/dev/null
    if [[ -f $scratch/profvet.exe ]]; then
        # Windows looks for DLLs beside the program. MSYS2's folder stays off PATH, where it would hide other tools.
        ldd "$scratch/profvet.exe" | sed -n 's|.* => \(.*/ucrt64/.*\) (0x.*|\1|p' |
            while IFS= read -r library; do cp "$library" "$1"; done
        mv "$scratch/profvet.exe" "$1"
    else
        mv "$scratch/profvet" "$1"
    fi
    rm -r "$scratch"
}

# run_tests DIR [CTEST_OPTION...]. A selection that matches no test is a failure.
run_tests() {
    (cd "$root/$1" && ctest --parallel "$(cores)" --output-on-failure --no-tests=error "${@:2}")
}
