// Virtual calls on three classes, one of them local to this file, for vtable value profiles.
struct Meter {
    virtual int read(int hour) const = 0;
};

struct Water : Meter {
    int read(int hour) const override;
};

struct Power : Meter {
    int read(int hour) const override;
};

int Water::read(int hour) const { return hour % 24 < 6 ? 1 : 4; }

int Power::read(int hour) const { return hour % 5 + 2; }

namespace {
struct Gas : Meter {
    int read(int hour) const override { return hour & 1; }
};
} // namespace

__attribute__((noinline)) int poll(const Meter &meter, int hour) { return meter.read(hour); }

int main() {
    Water water;
    Power power;
    Gas gas;
    const Meter *meters[] = {&water, &power, &water, &gas, &water, &power};
    int total = 0;
    for (int hour = 0; hour < 120; hour++) total += poll(*meters[hour % 6], hour);
    return total == 0;
}
