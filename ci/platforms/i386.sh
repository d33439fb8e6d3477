# shellcheck shell=bash disable=SC2034,SC2154 # ci/platform and the part below share these variables
# 32-bit pointers. The tests run natively.
architecture=i386 triple=i686-linux-gnu multiarch=i386-linux-gnu loader=ld-linux.so.2 emulator=''
# shellcheck source=ci/parts/cross-linux.sh
source "$root/ci/parts/cross-linux.sh"
