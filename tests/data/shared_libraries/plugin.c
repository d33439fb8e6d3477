/* Built twice, as two libraries. Both have `clamp`, as libraries have an inline function of a shared header. */
__attribute__((weak, visibility("hidden"), noinline)) int clamp(int x) { return x > 9 ? 9 : x; }

static int halve(int x) { return x / 2; }
static int negate(int x) { return -x; }
static int (*volatile steps[])(int) = {halve, negate};

int ENTRY(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += steps[i % 3 == 0](clamp(i));
    return sum;
}
