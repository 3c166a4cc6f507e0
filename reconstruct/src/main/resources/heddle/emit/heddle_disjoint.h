/* The bytes that each iteration of a loop will touch. */
struct heddle_span { __UINTPTR_TYPE__ from, to; long long iteration; int writes; };
struct heddle_log { struct heddle_span *spans; __SIZE_TYPE__ count, room; int failed; };

__attribute__((unused))
static void heddle_touch(struct heddle_log *book, long long iteration, int writes,
                         __UINTPTR_TYPE__ from, __UINTPTR_TYPE__ to)
{
    struct heddle_span *span;
    book->failed |= to < from;
    if (!book->failed && book->count == book->room) {
        /* The second half is where the sort merges. */
        void *more = __builtin_realloc(book->spans, 2 * (2 * book->room + 1024) * sizeof *span);
        book->failed = !more;
        book->spans = more ? (struct heddle_span *)more : book->spans;
        book->room = 2 * book->room + 1024;
    }
    if (book->failed || from == to)
        return;
    span = &book->spans[book->count++];
    span->from = from;
    span->to = to;
    span->iteration = iteration;
    span->writes = writes;
}

__attribute__((unused))
static void heddle_sort(struct heddle_span *spans, struct heddle_span *spare, __SIZE_TYPE__ count)
{
    __SIZE_TYPE__ half = count / 2, left = 0, right = half, next = 0;
    if (count < 2)
        return;
    heddle_sort(spans, spare, half);
    heddle_sort(spans + half, spare, count - half);
    if (spans[half - 1].from <= spans[half].from)
        return;
    __builtin_memcpy(spare, spans, half * sizeof *spans);
    while (left < half)
        spans[next++] = right < count && spans[right].from < spare[left].from ? spans[right++] : spare[left++];
}

/* Whether no iteration writes a byte that another one touches. Empties the log. */
__attribute__((unused))
static int heddle_disjoint(struct heddle_log *book)
{
    /* Of reads and of writes: the furthest end, whose it is, and the furthest of any other iteration. */
    __UINTPTR_TYPE__ end[2] = {0, 0}, other[2] = {0, 0};
    long long owner[2] = {0, 0};
    __SIZE_TYPE__ next;
    int kind, disjoint = !book->failed;
    if (disjoint && book->count > 0)
        heddle_sort(book->spans, book->spans + book->count, book->count);
    for (next = 0; disjoint && next < book->count; next++) {
        const struct heddle_span *span = &book->spans[next];
        for (kind = !span->writes; kind < 2; kind++)
            disjoint &= span->from >= (owner[kind] == span->iteration ? other[kind] : end[kind]);
        kind = span->writes;
        if (owner[kind] != span->iteration && span->to > other[kind])
            other[kind] = span->to < end[kind] ? span->to : end[kind];
        if (span->to > end[kind]) {
            end[kind] = span->to;
            owner[kind] = span->iteration;
        }
    }
    __builtin_free(book->spans);
    book->spans = 0;
    book->count = book->room = 0;
    return disjoint;
}
