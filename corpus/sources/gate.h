#define BETWEEN(x, low, high) ((x) >= (low) && (x) <= (high))
#define IS_DIGIT(c) BETWEEN(c, '0', '9')

static inline int doubled(int x) { return 2 * x; }

static inline int never_called(int x) { return x ? 1 : 2; }
