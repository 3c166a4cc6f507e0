// References, members and captures may be the very things that the loop writes.
#include <algorithm>
#include <cstdio>
#include <vector>

void shift(std::vector<int> &out, const std::vector<int> &in)
{
    for (std::size_t i = 1; i < in.size(); i++) /* expect: parallel */
        out[i] = in[i - 1] / 2 + 1;
}

void scale(std::vector<int> &v, const int &factor)
{
    for (int &x : v) /* expect: parallel */
        x = (x + factor) % 1009;
}

void raise(int *a, int *b, int n)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i] = std::max(a[i], b[i]) + 1;
}

class Buffer {
public:
    explicit Buffer(int n) : count_(n), cells_(n, 1), other_(n, 2) {}
    int &cell(int i) { return cells_[i]; }
    int &other(int i) { return other_[i]; }

    long total()
    {
        long sum = 0;
        auto add = [&, this](int weight) {
            for (int i = 0; i < count_; i++) /* expect: parallel */
                sum += weight * cells_[i] + other_[i];
        };
        add(3);
        return sum;
    }

private:
    int count_;
    std::vector<int> cells_, other_;
};

void copy_across(Buffer &to, Buffer &from, int n)
{
    for (int i = 1; i < n; i++) /* expect: any */
        to.cell(i) = from.cell(i - 1) % 1009 + 3;
}

static void show(const char *name, const std::vector<int> &v)
{
    unsigned long long sum = 0;
    for (std::size_t i = 0; i < v.size(); i++)
        sum += (i + 1) * static_cast<unsigned>(v[i]);
    std::printf("%s %llu\n", name, sum);
}

int main()
{
    int n = 20000;
    std::vector<int> a(n, 1000), b(n, 5), none;
    shift(b, a);
    shift(none, none);
    shift(a, a);
    scale(b, n);
    scale(b, b[n / 3]);
    raise(a.data(), b.data(), n);
    raise(a.data() + 1, a.data(), n - 1);
    show("a", a);
    show("b", b);
    Buffer first(n), second(n);
    copy_across(first, second, n);
    copy_across(second, second, n);
    std::printf("%ld %ld\n", first.total(), second.total());
    return 0;
}
