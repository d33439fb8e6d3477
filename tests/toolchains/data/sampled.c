/* The tests' profiles count lines from each function's first, so keep the lines as they are. */
int fast(int x);
int slow(int x);

int route(int x) {
    if (x > 3)
        return fast(x);
    return slow(x) + 1;
}

int serve(int x) {
    int sum = route(x);
    return sum * 2;
}
