#include <stdlib.h>

int first(int count);
int second(int count);

int main(int argc, char **argv) {
    int count = argc > 1 ? atoi(argv[1]) : 0;
    return first(count) + (count % 2 ? second(count) : 0) == 12345;
}
