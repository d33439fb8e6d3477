static int is_between(int value, int low, int high) { return value >= low && value <= high; }

int count_between(int end) {
    int count = 0;
    for (int i = 0; i < end; i++)
        if (is_between(i, 2, 5)) count++;
    return count;
}

int main(int argc, char **argv) { return count_between(10 * argc) != 4; }
