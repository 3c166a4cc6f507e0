/* Widens the range from *from up to *to so that it holds another. */
__attribute__((unused))
static void heddle_widen(long long *from, long long *to, long long start, long long end)
{
    int empty = *from == *to;
    if (start >= end)
        return;
    if (empty || start < *from)
        *from = start;
    if (empty || end > *to)
        *to = end;
}
