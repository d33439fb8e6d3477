# shellcheck shell=bash disable=SC2034,SC2154 # ci/platform and the part below share these variables
# 64-bit ARM, where char is unsigned. The tests run under qemu-user.
architecture=arm64 triple=aarch64-linux-gnu multiarch=$triple loader=ld-linux-aarch64.so.1 emulator=qemu-aarch64
# shellcheck source=ci/parts/cross-linux.sh
source "$root/ci/parts/cross-linux.sh"
