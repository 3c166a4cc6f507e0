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
