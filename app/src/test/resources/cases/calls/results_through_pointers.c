/* A callee fills variables of its caller, which each thread then needs its own of, unless a value is carried. */
#include <stdio.h>
#include <stdlib.h>

struct weights {
    int left, right, pad[8];
};

static void split(int v, int *high, int *low)
{
    *high = v / 32;
    *low = v % 32;
}

static void split_if_odd(int v, int *low)
{
    if (v & 1)
        *low = v % 32;
}

static int weigh(struct weights w, int *slot)
{
    *slot += 1;
    return w.left + *slot;
}

int mix(int *a, int n)
{
    int high = -1, low = -1;
    for (int i = 0; i < n; i++) { /* expect: parallel */
        split(a[i], &high, &low);
        a[i] = 7 * low + high;
    }
    return 100 * high + low;
}

void hold(int *a, int n)
{
    int low = 0;
    for (int i = 0; i < n; i++) { /* expect: serial */
        split_if_odd(a[i], &low);
        a[i] = low + i % 3;
    }
}

void by_value(struct weights *w, int *out, int n)
{
    for (int i = 0; i < n; i++) /* expect: any */
        out[i] = weigh(w[i], &w[i].left);
}

int main(void)
{
    int n = 20000;
    int *a = malloc(n * sizeof *a);
    struct weights *w = calloc(n, sizeof *w);
    unsigned long long sum = 0;
    for (int i = 0; i < n; i++)
        a[i] = i * 37 % 1013;
    printf("%d\n", mix(a, n));
    printf("%d\n", mix(NULL, 0));
    hold(a, n);
    for (int i = 0; i < n; i++)
        sum += (i + 1ULL) * a[i];
    by_value(w, a, n);
    printf("%llu %d %d\n", sum, a[n - 1], w[7].left);
    free(a);
    free(w);
    return 0;
}
