/* Prices parcels. It has indirect calls (one into libc), copies of several sizes, compound conditions, a switch,
 * static functions and a function that never runs. The argument is the number of parcels. */
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

KEEP int by_road(int weight) { return weight > 20 ? weight * 2 : weight + 5; }

KEEP static int by_air(int weight) {
    int price = 30;
    while (weight > 8) {
        price += 7;
        weight -= 8;
    }
    return price;
}

int (*tariffs[])(int) = {by_road, by_air, by_road, abs, by_road, by_air, by_road};

KEEP int needs_customs(int weight, int zone, int fragile) {
    if ((zone > 1 && weight > 10) || fragile) return 1;
    return 0;
}

KEEP static int surcharge(int zone) {
    switch (zone) {
    case 0: return 0;
    case 1: return by_road(3);
    case 2: return by_air(9);
    default: return 11;
    }
}

char address[64] = "Depot 4, Harbour Road";
char label[64];

KEEP void print_label(size_t length) { memcpy(label, address, length); }

KEEP int refund(int price) { return price > 100 ? price - 10 : price; }

int main(int argc, char **argv) {
    static const size_t lengths[] = {8, 8, 4, 8, 22, 4, 8, 8, 22, 4, 8, 1};
    int parcels = argc > 1 ? atoi(argv[1]) : 100;
    int total = 0;
    for (int i = 0; i < parcels; i++) {
        int weight = i * 13 % 37;
        total += tariffs[i % 7](weight);
        if (needs_customs(weight, i % 4, i % 9 == 0)) total += surcharge(i % 4);
        print_label(lengths[i % 12]);
    }
    return total < 0 ? refund(total) : 0;
}
