/* Counts the winning throws of two dice. It needs no C library, so it can be built for any target. */
static int wins(int first, int second) { return first == second || first + second == 7; }

int count_wins(int sides) {
    int count = 0;
    for (int first = 1; first <= sides; first++)
        for (int second = 1; second <= sides; second++)
            if (wins(first, second)) count++;
    return count;
}

int main(void) { return count_wins(6) != 12; }
