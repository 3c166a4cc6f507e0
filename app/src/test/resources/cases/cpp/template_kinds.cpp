// Instances of function templates and of members of class templates, which need different directives or none.
#include <array>
#include <cstdio>
#include <type_traits>
#include <vector>

namespace shapes {
struct Point { double x, y; };
enum class Axis { X, Y };
}

template <class T, class = std::enable_if_t<std::is_arithmetic<T>::value>> T total(const T *a, int n)
{
    T sum = 0;
    for (int i = 0; i < n; i++) /* expect: parallel */
        sum += a[i];
    return sum;
}

template <shapes::Axis Along, bool Twice, class P> void shift(P *points, int n)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        if constexpr (Along == shapes::Axis::X)
            points[i].x += Twice ? 2 : 1;
        else
            points[i].y += i;
    }
}

// The outer loop is parallel if Up is 0, and the inner one otherwise.
template <int Up> void sweep(int (*grid)[64], int rows)
{
    for (int i = Up; i < rows; i++) /* expect: serial */
        for (int j = 0; j < 64; j++) /* expect: parallel */
            grid[i][j] += grid[i - Up][j] % 7 + j;
}

template <class T> void step(T *a, int i) { a[i] += 1; }
template <> void step<long>(long *a, int i) { a[i] += a[i - 1] % 5; }

template <class T> void steps(T *a, int n)
{
    for (int i = 1; i < n; i++) /* expect: serial */
        step(a, i);
}

template <class T> struct Store { T *cells; int count; };

template <class T, int Width> struct Table : Store<T> {
    void fill(T value)
    {
        for (int i = 0; i < this->count; i++) /* expect: parallel */
            this->cells[i] = value + i % Width;
    }
    template <class U> void add(const U *other);
};

template <class Cell, int W> template <class Other> void Table<Cell, W>::add(const Other *other)
{
    for (int i = 0; i < this->count; i++) /* expect: parallel */
        this->cells[i] += other[i] * W;
}

template <class T> struct Table<T *, 0> {
    static void clear(T *a, int n)
    {
        for (int i = 0; i < n; i++) /* expect: parallel */
            a[i] = T();
    }
};

template <class Sequence> void halve(Sequence &values)
{
    for (auto &value : values) /* expect: parallel */
        value /= 2;
}

template <class F> void repeat(int n, F body)
{
    for (int i = 0; i < n; i++) /* expect: serial */
        body(i);
}

struct Later { double x, y; };

int main()
{
    const int n = 4096;
    std::vector<int> a(n), b(n);
    std::vector<long> c(n, 3);
    std::vector<double> d(n);
    Table<int, 5> ints{{a.data(), n}};
    Table<double, 3> reals{{d.data(), n}};
    ints.fill(2);
    reals.fill(0.5);
    reals.add(a.data());
    Table<int, 5> tail{{a.data() + 1, n - 1}};
    tail.add(a.data() + 1);
    steps(a.data(), n);
    steps(c.data(), n);
    halve(d);
    std::array<int, 512> small{};
    repeat(512, [&](int i) { small[i] = small[i / 2] + i; });
    halve(small);
    std::printf("%d %ld %.2f %d\n", total(a.data(), n), total(c.data(), n), total(d.data(), n), total(small.data(), 512));

    Table<int *, 0>::clear(a.data(), n);
    int grid[64][64] = {};
    sweep<0>(grid, 64);
    sweep<1>(grid, 64);
    std::vector<shapes::Point> points(n);
    std::vector<Later> later(n);
    shift<shapes::Axis::X, true>(points.data(), n);
    shift<shapes::Axis::Y, false>(points.data(), n);
    shift<shapes::Axis::Y, false>(later.data(), n);
    std::printf("%d %d %.1f %.1f %.1f\n", total(a.data(), n), total(grid[63], 64), points[9].x, points[9].y, later[9].y);
    return 0;
}
