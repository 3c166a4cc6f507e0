/* One gather always gets two buffers that its caller swaps, and another once gets the same buffer twice. */
#include <stdio.h>
#include <stdlib.h>

struct state { long *now, *next; int *from; int n; };

static void *take(size_t bytes)
{
    void *p = malloc(bytes);
    if (!p)
        exit(1);
    return p;
}

static void start(struct state *s, int n)
{
    s->now = take(n * sizeof *s->now);
    s->next = take(n * sizeof *s->next);
    s->from = take(n * sizeof *s->from);
    s->n = n;
    for (int i = 0; i < n; i++) {
        s->now[i] = i % 19;
        s->from[i] = (i + n - 1) % n;
    }
}

static void advance(struct state *s)
{
    for (int i = 0; i < s->n; i++) /* expect: parallel */
        s->next[i] = s->now[s->from[i]] + i;
}

static void shift(long *to, const long *source, const int *from, int n)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        to[i] = source[from[i]] + 1;
}

static void descend(long *to, long *source, const int *from, int n, int depth)
{
    shift(to, source, from, n);
    if (depth > 0)
        descend(source, depth == 1 ? source : to, from, n, depth - 1);
}

int main(void)
{
    struct state s;
    long sum = 0;
    start(&s, 5000);
    for (int step = 0; step < 5; step++) {
        long *old = s.now;
        advance(&s);
        s.now = s.next;
        s.next = old;
    }
    descend(s.next, s.now, s.from, s.n, 3);
    for (int i = 0; i < s.n; i++)
        sum += (i % 7 + 1) * s.now[i] + s.next[i];
    printf("%ld\n", sum);
    free(s.now);
    free(s.next);
    free(s.from);
    return 0;
}
