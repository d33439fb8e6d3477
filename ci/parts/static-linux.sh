# shellcheck shell=bash disable=SC2154 # the platform's file sets the variables
# The static executable of a Linux platform, whose file sets static (the build folder), emulator and sysroot, and defines
# configure_platform DIR [CMAKE_OPTION...].

build_static() {
    configure_platform "$static" -DPROFVET_STATIC_COMMAND=ON -DCMAKE_EXE_LINKER_FLAGS=-s
    build "$static" --target profvet
}

exercise_static() {
    "$root/ci/exercise" ${emulator:+"$emulator"} "$root/$static/profvet" >/dev/null
    say "$static/profvet passed ci/exercise"
}

stage_release() {
    build_static
    install -D "$root/$static/profvet" "$1/bin/profvet"
    add_notices_of_link "$1" "$root/$static/profvet.map" "$sysroot"
}

run_released() {
    ${emulator:+"$emulator"} "$1/bin/profvet" "${@:2}"
}
