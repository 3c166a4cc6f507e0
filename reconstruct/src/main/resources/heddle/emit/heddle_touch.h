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
