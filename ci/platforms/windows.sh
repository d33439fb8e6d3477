# shellcheck shell=bash disable=SC2034,SC2154 # ci/platform and ci/release share these variables
# 64-bit Windows, built by mingw-w64. The tests run under wine.
release_name=windows-x86_64
triple=x86_64-w64-mingw32
libraries=$root/build-windows/libraries
source_packages=(bzip2 cmocka libarchive libyaml libzstd tre xz-utils)
cross_options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_C_COMPILER="$triple-gcc")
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
    cmake -S "$root/ci/windows" -B "$libraries" "${cross_options[@]}" -DSOURCES="$libraries/sources"
    cmake --build "$libraries" --parallel "$(nproc)"
    configure "$1" "${cross_options[@]}" -DCMAKE_FIND_ROOT_PATH="$libraries;/usr/$triple" \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
        -DCMAKE_C_FLAGS='-DLIBARCHIVE_STATIC -DYAML_DECLARE_STATIC' \
        -DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-static -DPROFVET_z_LIBRARY="/usr/$triple/lib/libz.a" \
        -DCMAKE_CROSSCOMPILING_EMULATOR="$wine" -DPROFVET_ELFUTILS=OFF -DPROFVET_WERROR=ON "${@:2}"
}

build_platform() {
    install_for test
    configure_platform build-windows -DPROFVET_TESTS=ON
    build build-windows
}
