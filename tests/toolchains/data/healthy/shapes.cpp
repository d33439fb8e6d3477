// Virtual calls, a template and inline functions, with no need of the C++ library.
struct Shape {
    virtual int area() const { return 0; }
};

template <int side> struct Square : Shape {
    int area() const override { return side * side; }
};

extern "C" int total_area(int rounds) {
    Square<2> small;
    Square<5> large;
    const Shape *volatile shapes[] = {&small, &large};
    int sum = 0;
    for (int i = 0; i < rounds; i++) sum += shapes[i % 2]->area();
    return sum;
}
