# shellcheck shell=bash disable=SC2034,SC2154 # ci/platform and the part below share these variables
# The machine's own platform.
release_name=linux-x86_64 static=build-static emulator='' sysroot=''
# shellcheck source=ci/parts/static-linux.sh
source "$root/ci/parts/static-linux.sh"

configure_platform() {
    install_for build
    configure "$@"
}

build_platform() {
    install_for test
    configure_platform "build-$platform" -DPROFVET_TESTS=ON -DPROFVET_WERROR=ON
    build "build-$platform"
    build_static
}

test_platform() {
    run_tests "build-$platform" --label-exclude 'toolchains|install' "$@"
    exercise_static
}
