/* A shared library. Linked to parcels.c, it adds a second profile to the same raw file. */
int stamps_in_stock;

__attribute__((noinline)) int stamps_on_sheet(int sheet) { return sheet % 3 ? 10 : 25; }

__attribute__((constructor)) void stock_stamps(void) {
    for (int sheet = 0; sheet < 12; sheet++) stamps_in_stock += stamps_on_sheet(sheet);
}
