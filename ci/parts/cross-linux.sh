# shellcheck shell=bash disable=SC2154 # the platform's file sets the variables
# Linux on another processor. A platform's file sets platform, architecture (Debian's name), triple (the compiler's),
# multiarch (the libraries' folder), loader and emulator.

# shellcheck source=ci/parts/static-linux.sh
source "$root/ci/parts/static-linux.sh"

# shellcheck disable=SC2034 # for ci/release and the part above
release_name=linux-$platform static=build-$platform-static
sysroot=$root/build-$platform/sysroot
libraries=(zlib1g{,-dev} libmd{0,-dev} libelf{1,-dev} libdw{1,-dev} libyaml-{0-2,dev} libcmocka{0,-dev}
    libarchive{13,-dev} liblzma{5,-dev} libbz2-{1.0,dev} libzstd{1,-dev} libnettle8 nettle-dev
    libacl1 liblz4-1 libxml2 libicu72 libstdc++6)

# Debian 12 cannot install all of these beside the native ones, so they are unpacked.
make_sysroot() {
    local package link
    [[ -f $sysroot/packages && $(<"$sysroot/packages") == "${libraries[*]}" ]] && return
    rm -rf "$sysroot"
    apt_fetch "$sysroot/debs" "$architecture" download "${libraries[@]}"
    mkdir "$sysroot/contents"
    for package in "$sysroot"/debs/*.deb; do
        dpkg-deb --vextract "$package" "$sysroot" >"$sysroot/contents/$(dpkg-deb --field "$package" Package)"
    done
    find "$sysroot" -type l -lname '/*' | while IFS= read -r link; do
        ln -sfn "$sysroot$(readlink "$link")" "$link"
    done
    echo "${libraries[*]}" >"$sysroot/packages"
}

# configure_platform DIR [CMAKE_OPTION...]
configure_platform() {
    install_for build "$platform"
    make_sysroot
    configure "$1" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="${triple%%-*}" \
        -DCMAKE_C_COMPILER="$triple-gcc" -DCMAKE_CROSSCOMPILING_EMULATOR="$emulator" \
        -DCMAKE_FIND_ROOT_PATH="$sysroot" -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE}=ONLY \
        -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DPROFVET_WERROR=ON "${@:2}"
}

# Each program names its own loader and libraries, so it runs with no setting in the environment.
build_platform() {
    local rpath=-Wl,--disable-new-dtags,-rpath,/usr/$triple/lib:$sysroot/lib/$multiarch:$sysroot/usr/lib/$multiarch
    install_for test
    configure_platform "build-$platform" -DPROFVET_TESTS=ON -DCMAKE_SHARED_LINKER_FLAGS="$rpath" \
        -DCMAKE_EXE_LINKER_FLAGS="$rpath,--dynamic-linker=/usr/$triple/lib/$loader"
    build "build-$platform"
    build_static
}

test_platform() {
    run_tests "build-$platform" --label-exclude 'toolchains|install' "$@"
    exercise_static
}
