# shellcheck shell=bash disable=SC2034,SC2154 # ci/platform and ci/release share these variables
# macOS 11 and later on arm64. zig has a compiler, a linker and the system's headers for it. Nothing here can run it.
release_name=macos-arm64
tools=$root/build-macos/tools
libraries=$root/build-macos/libraries

# zig_as NAME ZIG_ARGUMENT...: CMake wants each tool as one word.
zig_as() {
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$root/build-tools/zig/bin/zig" "${*:2}" >"$tools/$1"
    chmod +x "$tools/$1"
}

# configure_platform DIR [CMAKE_OPTION...]
configure_platform() {
    install_for build
    conda_install "$root/build-tools/zig" zig=0.15.2
    CONDA_OVERRIDE_OSX=11.0 conda_install "$libraries" --platform osx-arm64 zlib zstd liblzma-devel libarchive yaml
    mkdir -p "$tools"
    zig_as cc cc -target aarch64-macos.11.0
    zig_as ar ar
    zig_as ranlib ranlib
    # CMake insists on install_name_tool, which only installing would call.
    configure "$1" -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCMAKE_C_COMPILER="$tools/cc" \
        -DCMAKE_AR="$tools/ar" -DCMAKE_RANLIB="$tools/ranlib" -DCMAKE_INSTALL_NAME_TOOL=false \
        -DCMAKE_FIND_ROOT_PATH="$libraries" -DCMAKE_PREFIX_PATH=/ -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE}=ONLY \
        -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCMAKE_SKIP_RPATH=ON -DCMAKE_C_FLAGS=-g0 \
        -DCMAKE_EXE_LINKER_FLAGS=-Wl,-dead_strip,-rpath,@executable_path/../lib,-rpath,@executable_path/libraries/lib \
        -DPROFVET_ELFUTILS=OFF -DPROFVET_WERROR=ON "${@:2}"
}

build_platform() {
    configure_platform build-macos
    build build-macos --target profvet profvet_shared
}

test_platform() {
    install_for release
    [[ $(file --brief "$root/build-macos/profvet") == "Mach-O 64-bit arm64 executable"* ]] ||
        die "build-macos/profvet is not a program for macOS on arm64"
    say "build-macos/profvet is built, not run: only a Mac can run it"
}

# bundle FOLDER FILE: the libraries that FILE loads, and those that they load, other than the system's.
bundle() {
    local name package
    while read -r name; do
        [[ ! -e $1/lib/$name ]] || continue
        install -D "$libraries/lib/$name" "$1/lib/$name"
        package=$(grep -lF "\"lib/$name\"" "$libraries"/conda-meta/*.json)
        package=$(basename "${package%-*-*}")
        add_conda_notices "$1" "$libraries" "$package"
        bundle "$1" "$1/lib/$name"
    done < <(grep -aoP '@rpath/\K[\w.+-]+\.dylib' "$2")
}

stage_release() {
    build_platform
    install -D "$root/build-macos/profvet" "$1/bin/profvet"
    bundle "$1" "$1/bin/profvet"
    # The shared libarchive would bring LZO, which is under the GPL.
    [[ ! -e $1/notices/libarchive ]] || die "libarchive's static library could not be linked"
    add_conda_notices "$1" "$libraries" libarchive
}
