// A mesh hides its arrays behind accessors, and kernels gather from them into fresh buffers and scatter through index lists.
#include <cstdio>
#include <cstdlib>
#include <vector>

template <class T> T *acquire(int n) { return static_cast<T *>(std::malloc(n * sizeof(T))); }

template <class T> void discard(T **buffer)
{
    std::free(*buffer);
    *buffer = nullptr;
}

class Ring {
    std::vector<double> height_;
    std::vector<int> next_;
    double *slope_ = nullptr;

public:
    explicit Ring(int n) : height_(n), next_(n) {}
    double &height(int i) { return height_[i]; }
    int &next(int i) { return next_[i]; }
    double &slope(int i) { return slope_[i]; }
    void open(int n) { slope_ = acquire<double>(n); }
    void close() { discard(&slope_); }
    void reuse() { slope_ = height_.data(); }
};

static void corners(double box[2][2], double low, double high)
{
    double *row = box[1];
    box[0][0] = box[0][1] = low;
    row[0] = high;
    row[1] = high - low;
}

static void slopes(Ring &ring, int n)
{
    for (int i = 0; i < n; i++) { // expect: parallel
        double box[2][2];
        corners(box, ring.height(i), ring.height(ring.next(i)));
        ring.slope(i) = box[1][1];
    }
}

static void slopes_in_place(Ring &ring, int n)
{
    for (int i = 0; i < n; i++) // expect: serial
        ring.slope(i) = ring.height(ring.next(i)) + 1;
}

static void lift(Ring &ring, const int *chosen, const double *by, int n)
{
    for (int i = 0; i < n; i++) // expect: parallel
        ring.height(chosen[i]) = ring.height(chosen[i]) / 2 + by[i];
}

static void show(Ring &ring, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += (i + 1.0) * ring.height(i);
    std::printf("%.9e\n", sum);
}

int main()
{
    const int n = 4000;
    Ring ring(n);
    for (int i = 0; i < n; i++) {
        ring.height(i) = i % 23;
        ring.next(i) = (i + n - 1) % n;
    }
    double *by = acquire<double>(n);
    int *chosen = acquire<int>(n / 2);
    ring.open(n);
    slopes(ring, n);
    for (int i = 0; i < n; i++)
        by[i] = ring.slope(i);
    ring.close();

    for (int i = 0; i < n / 2; i++)
        chosen[i] = 2 * i;
    lift(ring, chosen, by, n / 2);
    lift(ring, chosen, by, 1);
    lift(ring, nullptr, nullptr, 0);
    show(ring, n);

    // Only the last two repeat, and then all of them.
    chosen[n / 2 - 1] = chosen[n / 2 - 2];
    lift(ring, chosen, by, n / 2);
    for (int i = 0; i < n / 2; i++)
        chosen[i] = 7;
    lift(ring, chosen, by, n / 2);
    show(ring, n);

    ring.reuse();
    slopes_in_place(ring, n);
    show(ring, n);
    discard(&by);
    discard(&chosen);
    return 0;
}
