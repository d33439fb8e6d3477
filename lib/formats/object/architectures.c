/* The names of architectures. Where Apple's tools have one, it is theirs, since that is what people choose slices by.
 */
#include "formats/object/containers.h"

const char *pv_elf_architecture(uint64_t machine, bool is_64_bit, bool big_endian) {
    switch (machine) {
    case 3: return "i386";
    case 8: return is_64_bit ? "mips64" : "mips";
    case 20: return "ppc";
    case 21: return big_endian ? "ppc64" : "ppc64le";
    case 22: return "s390x";
    case 40: return "arm";
    case 43: return "sparcv9";
    case 62: return "x86_64";
    case 164: return "hexagon";
    case 183: return "arm64";
    case 243: return is_64_bit ? "riscv64" : "riscv32";
    case 258: return is_64_bit ? "loongarch64" : "loongarch32";
    default: return "unknown";
    }
}

static const char *arm_architecture(uint64_t cpu_subtype) {
    switch (cpu_subtype) {
    case 6: return "armv6";
    case 9: return "armv7";
    case 11: return "armv7s";
    case 12: return "armv7k";
    case 14: return "armv6m";
    case 15: return "armv7m";
    case 16: return "armv7em";
    default: return "arm";
    }
}

const char *pv_mach_o_architecture(uint64_t cpu_type, uint64_t cpu_subtype) {
    enum { X86 = 7, ARM = 12, POWER_PC = 18, WIDE = 1 << 24, NARROW_POINTERS = 2 << 24 };
    enum { SUBTYPE_BITS = 0xffffff, HASWELL = 8, POINTER_AUTHENTICATION = 2 };
    cpu_subtype &= SUBTYPE_BITS;
    switch (cpu_type) {
    case X86: return "i386";
    case X86 | WIDE: return cpu_subtype == HASWELL ? "x86_64h" : "x86_64";
    case ARM: return arm_architecture(cpu_subtype);
    case ARM | WIDE: return cpu_subtype == POINTER_AUTHENTICATION ? "arm64e" : "arm64";
    case ARM | NARROW_POINTERS: return "arm64_32";
    case POWER_PC: return "ppc";
    case POWER_PC | WIDE: return "ppc64";
    default: return "unknown";
    }
}

const char *pv_coff_architecture(uint64_t machine) {
    switch (machine) {
    case 0x14c: return "i386";
    case 0x1c4: return "arm";
    case 0x8664: return "x86_64";
    case 0xa641: return "arm64ec";
    case 0xa64e: /* both that and arm64 */
    case 0xaa64: return "arm64";
    default: return NULL;
    }
}

static const char *processor_of(const char *name) {
    static const struct {
        const char *name, *processor;
    } variants[] = {
        {"aarch64", "arm64"},  {"arm64e", "arm64"}, {"arm64ec", "arm64"},       {"amd64", "x86_64"},
        {"x86_64h", "x86_64"}, {"x86", "i386"},     {"i486", "i386"},           {"i586", "i386"},
        {"i686", "i386"},      {"powerpc", "ppc"},  {"powerpc64", "ppc64"},     {"powerpc64le", "ppc64le"},
        {"systemz", "s390x"},  {"mipsel", "mips"},  {"aarch64_32", "arm64_32"}, {"mips64el", "mips64"},
    };
    for (size_t i = 0; i < PV_COUNT_OF(variants); i++)
        if (strcmp(name, variants[i].name) == 0) return variants[i].processor;
    bool is_arm = pv_str_starts(pv_str(name), pv_str("armv")) || pv_str_starts(pv_str(name), pv_str("thumb"));
    return is_arm ? "arm" : name;
}

bool pv_same_processor(const char *a, const char *b) { return strcmp(processor_of(a), processor_of(b)) == 0; }
