/* Loops that no directive accepts as they stand, whose tests and increments have effects that the code after them sees. */
#include <stdio.h>
#include <stdlib.h>

long countdown(int *dst, const int *src, int n)
{
    const int *start = dst;
    while (n-- > 0) /* expect: parallel */
        *dst++ = *src++ / 2 + 1;
    return 1000L * n + (dst - start);
}

void twice(double *p, double *end)
{
    for (; p != end; ++p) /* expect: parallel */
        *p *= 2;
}

long even_sum(const int *a, int n)
{
    long sum = 0;
    for (const int *p = a, *end = a + n; p < end; p++) { /* expect: parallel */
        if (*p & 1)
            continue;
        sum += *p;
    }
    return sum;
}

int at_least_once(int *a, int n)
{
    int i = 0;
    do { /* expect: parallel */
        a[i] += 3 * i + 1;
    } while (++i < n);
    return i;
}

int flag_set_by_initializer(const int *a, int n)
{
    int i, seen = 0;
    for (i = 0, seen = 7; i < n; i++) /* expect: any */
        if (a[i] > 100)
            seen = 1;
    return seen;
}

int temporary_in_header(int *a, int n)
{
    for (int i = 0, t; i < n; i++) { /* expect: any */
        t = a[i] * 3;
        a[i] = t % 1001 + t / 7;
    }
    return n > 0 ? a[n - 1] : 0;
}

void literal_in_header(int *a, int n)
{
    for (int *state = (int[1]){1}, i = 0; i < n; i++) { /* expect: serial */
        *state = *state * 3 % 1009;
        a[i] = *state;
    }
}

int main(void)
{
    int n = 20000;
    int *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);
    double d[1000] = {1, 2, 3};
    printf("%d\n", at_least_once(a, n));
    printf("%d\n", at_least_once(a, -3));
    printf("%ld\n", countdown(b, a, n));
    printf("%ld\n", countdown(b, a, 0));
    printf("%ld\n", countdown(b + 1, b, n - 1));
    twice(d, d + 1000);
    twice(d, d);
    printf("%ld %ld %g\n", even_sum(a, n), even_sum(b, n), d[2]);
    printf("%d\n", flag_set_by_initializer(a, n));
    printf("%d\n", temporary_in_header(a, n));
    literal_in_header(b, n);
    printf("%ld %ld\n", even_sum(a, n), even_sum(b, n));
    free(a);
    free(b);
    return 0;
}
