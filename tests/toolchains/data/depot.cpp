// Allocates through wrappers, inlined or not, in templates, a lambda, a virtual call, a recursion and an initialiser.
// What is never touched is cold, if lifetime does not count.
void *volatile kept;

__attribute__((noinline)) char *reserve(int size) { return new char[size]; }
static inline __attribute__((always_inline)) char *reserve_here(int size) { return new char[size]; }

__attribute__((noinline)) void use(volatile char *bytes) {
    for (int i = 0; i < 100000; i++) bytes[i % 8] = 1;
}

template <int Size> __attribute__((noinline)) void hoard(int depth) {
    if (depth) hoard<Size>(depth - 1);
    kept = reserve(Size);
}

struct Crate {
    virtual Crate *copy() const;
    char room[512];
};

Crate *Crate::copy() const { return new Crate; }

namespace {
struct Opening {
    Opening() { kept = reserve_here(300); }
} opening;

__attribute__((noinline)) void work(int rounds) {
    auto step = [](int size) { use(reserve(size)); };
    while (rounds--) step(8 + rounds);
    use(reserve_here(16));
}
} // namespace

int main(int argc, char **) {
    Crate crate, *volatile some = &crate;
    kept = some->copy();
    work(argc + 2);
    hoard<4096>(argc);
    hoard<8192>(0);
    if (argc == 1) kept = reserve_here(2000);
    kept = nullptr;
    return 0;
}
