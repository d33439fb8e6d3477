# shellcheck shell=bash
# Installs the packages of the build and the tests where there is no apt: with Homebrew, MSYS2's pacman, apk or dnf.

msys2=${MSYS2_LOCATION:-/c/msys64} # where GitHub's runners and MSYS2's installer put it

package_manager() {
    local manager
    case $(uname -s) in
    Darwin) echo brew ;;
    MINGW* | MSYS*) echo pacman ;;
    *) for manager in apk dnf; do ! command -v $manager >/dev/null || echo $manager; done | head -n 1 ;;
    esac
}

# packages_of MANAGER PURPOSE. Prints nothing if there is no such list.
packages_of() {
    case $1/$2 in
    brew/build) echo cmake libyaml libarchive ;; # the compiler and zlib come with Xcode's tools, which brew needs too
    brew/test) echo cmocka pytest parallel zstd xz ;;
    pacman/build) echo mingw-w64-ucrt-x86_64-{gcc,cmake,ninja,zlib,libyaml,libarchive,libsystre} ;;
    apk/build) echo gcc musl-dev linux-headers make cmake zlib-dev libmd-dev yaml-dev elfutils-dev libarchive-dev ;;
    apk/test) echo cmocka-dev py3-pytest parallel g++ coreutils tar zstd xz bzip2 zip strace ;;
    dnf/build) echo gcc make cmake zlib-devel libmd-devel libyaml-devel elfutils-devel libarchive-devel ;;
    dnf/test) echo libcmocka-devel python3-pytest parallel gcc-c++ tar zstd xz bzip2 zip strace ;;
    esac
}

# has_package MANAGER PACKAGE
has_package() {
    case $1 in
    brew) brew list --versions "$2" ;;
    pacman) "$msys2/usr/bin/pacman" --query "$2" ;;
    apk) apk info --installed "$2" ;;
    dnf) rpm --query --whatprovides "$2" ;;
    esac >/dev/null 2>&1
}

# add_packages MANAGER PACKAGE...
add_packages() {
    say "Installing ${*:2}"
    case $1 in
    brew) brew install "${@:2}" ;;
    pacman) "$msys2/usr/bin/pacman" --sync --refresh --noconfirm --needed "${@:2}" ;;
    apk) as_root apk add "${@:2}" ;;
    dnf) as_root dnf install --assumeyes "${@:2}" ;;
    esac </dev/null >&2 || die "$1 could not install ${*:2}. Install them, and run this again."
}

# show_packages_to_cmake MANAGER PURPOSE: for those that are not where CMake looks.
show_packages_to_cmake() {
    case $1/$2 in
    brew/build) CMAKE_PREFIX_PATH=$(brew --prefix libarchive):$(brew --prefix) && export CMAKE_PREFIX_PATH ;;
    brew/test) PROFVET_PYTHON_FOLDER=$(brew --prefix pytest)/libexec/bin && export PROFVET_PYTHON_FOLDER ;;
    pacman/build) export PATH=$msys2/ucrt64/bin:$PATH CC=gcc CMAKE_GENERATOR=Ninja ;;
    esac
}

# install_on_other_system PURPOSE
install_on_other_system() {
    local manager packages package missing=()
    manager=$(package_manager)
    packages=$(packages_of "$manager" "$1")
    if [[ -z $packages ]]; then
        packages=$(packages_for "$1")
        say "Installing nothing on this system. Expecting the equivalents of Debian's ${packages//$'\n'/ }"
        return
    fi
    case $manager in
    brew) command -v brew >/dev/null || die "install Homebrew, or else $packages, and build as docs/install.md says" ;;
    pacman) [[ -x $msys2/usr/bin/pacman ]] || die "MSYS2 is not in $msys2. Install it, or set MSYS2_LOCATION." ;;
    esac
    for package in $packages; do has_package "$manager" "$package" || missing+=("$package"); done
    ((${#missing[@]} == 0)) || add_packages "$manager" "${missing[@]}"
    show_packages_to_cmake "$manager" "$1"
}
