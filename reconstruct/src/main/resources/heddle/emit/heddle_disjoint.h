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
