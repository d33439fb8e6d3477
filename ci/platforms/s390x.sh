# shellcheck shell=bash disable=SC2034,SC2154 # ci/platform and the part below share these variables
# Big-endian. The tests run under qemu-user.
architecture=s390x triple=s390x-linux-gnu multiarch=$triple loader=ld64.so.1 emulator=qemu-s390x
# shellcheck source=ci/parts/cross-linux.sh
source "$root/ci/parts/cross-linux.sh"
