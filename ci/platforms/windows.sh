# shellcheck shell=bash disable=SC2034,SC2154 # ci/platform and ci/release share these variables
# 64-bit Windows, built by mingw-w64. The tests run under wine.
release_name=windows-x86_64
triple=x86_64-w64-mingw32
libraries=$root/build-windows/libraries
source_packages=(bzip2 cmocka libarchive libyaml libzstd tre xz-utils)
cross_options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_C_COMPILER="$triple-gcc")
build_type=Release
wine=$root/ci/windows/wine

fetch_sources() {
    local sources=$libraries/sources wanted=("${source_packages[@]}")
    [[ -f $sources/packages && $(<"$sources/packages") == "${source_packages[*]}" ]] && return
    rm -rf "$libraries"
    # Not every mirror has the source of zstd's security update, so that one comes from the point release.
    wanted=("${wanted[@]/#libzstd/libzstd/$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)}")
    apt_fetch "$sources" amd64 source "${wanted[@]}" 2> >(grep -v '^dpkg-source: info' >&2)
    echo "${source_packages[*]}" >"$sources/packages"
}

# configure_platform DIR [CMAKE_OPTION...]
configure_platform() {
    install_for build windows
    fetch_sources
    cmake -S "$root/ci/windows" -B "$libraries" "${cross_options[@]}" -DCMAKE_BUILD_TYPE="$build_type" \
        -DSOURCES="$libraries/sources"
    cmake --build "$libraries" --parallel "$(nproc)"
    configure "$1" "${cross_options[@]}" -DCMAKE_BUILD_TYPE="$build_type" \
        -DCMAKE_FIND_ROOT_PATH="$libraries;/usr/$triple" \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
        -DCMAKE_C_FLAGS='-DLIBARCHIVE_STATIC -DYAML_DECLARE_STATIC' \
        -DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-static -DPROFVET_z_LIBRARY="/usr/$triple/lib/libz.a" \
        -DCMAKE_CROSSCOMPILING_EMULATOR="$wine" -DPROFVET_ELFUTILS=OFF -DPROFVET_WERROR=ON "${@:2}"
}

prepare_tests() {
    install_for test objects
    # One test builds a program with clang's runtime for Windows, and another compares with the build for Linux.
    conda_install "$root/build-windows/compiler-rt" compiler-rt22_win-64=22.1.0
    configure build --log-level=WARNING
    build build --target profvet
    configure_platform build-windows -DPROFVET_TESTS=ON
}

build_platform() {
    prepare_tests
    build build-windows
}

# with_wine COMMAND...: without a server that stays, each program would wait for wine to start and to stop.
with_wine() (
    # In the session that makes its settings, wine 8 forgets that it has booted, and boots again every two seconds.
    "$wine" wineboot.exe &>/dev/null
    "$wine" --server --kill || true
    "$wine" --server --persistent
    trap '"$wine" --server --kill' EXIT
    "$wine" wineboot.exe &>/dev/null # its services must not keep a test's pipes open
    "$@"
)

test_platform() {
    with_wine run_tests build-windows "$@"
}

stage_release() {
    local package
    configure_platform build-windows
    build build-windows --target profvet
    mkdir "$1/bin"
    "$triple-strip" -o "$1/bin/profvet.exe" "$root/build-windows/profvet.exe"
    add_debian_notices "$1" / libz-mingw-w64-dev mingw-w64-x86-64-dev gcc-mingw-w64-x86-64-win32
    for package in "$libraries"/sources/*/debian; do
        [[ $package != */cmocka-* ]] || continue
        add_debian_copyright "$1" "$(dpkg-parsechangelog -l "$package/changelog" -S Source)" \
            "$(dpkg-parsechangelog -l "$package/changelog" -S Version)" "$package/copyright"
    done
}

run_released() {
    "$wine" "$1/bin/profvet.exe" "${@:2}"
}
