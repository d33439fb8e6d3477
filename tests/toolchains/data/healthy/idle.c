/* A library that is loaded and never called. */
int sign(int number) { return number < 0 ? -1 : number > 0; }
