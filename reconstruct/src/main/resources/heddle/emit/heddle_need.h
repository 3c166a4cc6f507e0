/* A copy of all that a loop touches, in one buffer, with its pointers redirected for a device. */
struct heddle_stage {
    struct heddle_log blocks, pieces, pointers; /* a block's `iteration` is its place in the buffer */
    char *memory, *bytes, *device;
    __SIZE_TYPE__ size;
};

/* Notes some bytes, the pointer that leads to them, and where that is stored if it is in memory. */
__attribute__((unused))
static void heddle_need(struct heddle_stage *stage, int writes, __UINTPTR_TYPE__ cell,
                        __UINTPTR_TYPE__ pointer, __UINTPTR_TYPE__ from, __UINTPTR_TYPE__ to)
{
    heddle_touch(&stage->pieces, 0, writes, from, to);
    heddle_touch(&stage->blocks, 0, 0, pointer < from ? pointer : from, pointer < to ? to : pointer + 1);
    if (cell)
        heddle_touch(&stage->pointers, 0, 0, cell, cell + sizeof(void *));
}

/* Where an address lies in the buffer that starts at `bytes`, or null if it lies in no block. */
__attribute__((unused))
static void *heddle_moved(const struct heddle_stage *stage, char *bytes, __UINTPTR_TYPE__ address)
{
    __SIZE_TYPE__ low = 0, high = stage->blocks.count;
    while (low < high) {
        const struct heddle_span *block = &stage->blocks.spans[(low + high) / 2];
        if (address < block->from)
            high = (low + high) / 2;
        else if (address >= block->to)
            low = (low + high) / 2 + 1;
        else
            return bytes + block->iteration + (address - block->from);
    }
    return 0;
}

/* Keeps the loop on the host if it may touch, through a pointer, an object that moves by itself. */
__attribute__((unused))
static void heddle_avoid(struct heddle_stage *stage, __UINTPTR_TYPE__ from, __UINTPTR_TYPE__ to)
{
    __SIZE_TYPE__ next;
    for (next = 0; next < stage->pieces.count; next++)
        stage->pieces.failed |= stage->pieces.spans[next].from < to && from < stage->pieces.spans[next].to;
}

__attribute__((unused))
static void heddle_release(struct heddle_stage *stage)
{
    __builtin_free(stage->blocks.spans);
    __builtin_free(stage->pieces.spans);
    __builtin_free(stage->pointers.spans);
    __builtin_free(stage->memory);
}

/* Fills the buffer. Bytes that overlap, and alignments up to 64, stay as they are. */
__attribute__((unused))
static int heddle_pack(struct heddle_stage *stage)
{
    struct heddle_span *spans = stage->blocks.spans;
    __SIZE_TYPE__ next, kept = 0;
    if (spans && !stage->blocks.failed && !stage->pieces.failed && !stage->pointers.failed) {
        heddle_sort(spans, spans + stage->blocks.count, stage->blocks.count);
        for (next = 0; next < stage->blocks.count; next++)
            if (kept == 0 || spans[next].from > spans[kept - 1].to)
                spans[kept++] = spans[next];
            else if (spans[next].to > spans[kept - 1].to)
                spans[kept - 1].to = spans[next].to;
        stage->blocks.count = kept;
        for (next = 0; next < kept; next++) {
            stage->size += (spans[next].from - stage->size) % 64;
            spans[next].iteration = (long long)stage->size;
            stage->size += spans[next].to - spans[next].from;
        }
        stage->memory = (char *)__builtin_calloc(stage->size + 64, 1);
    }
    if (!stage->memory) {
        heddle_release(stage);
        return 0;
    }
    stage->bytes = stage->memory + (0 - (__UINTPTR_TYPE__)stage->memory) % 64;
    for (next = 0; next < stage->pieces.count; next++) {
        const struct heddle_span *piece = &stage->pieces.spans[next];
        __builtin_memcpy(heddle_moved(stage, stage->bytes, piece->from), (void *)piece->from,
                         piece->to - piece->from);
    }
    return 1;
}

/* Points the buffer's pointers into its copy at `device`, or with null back at the originals. */
__attribute__((unused))
static void heddle_redirect(struct heddle_stage *stage, char *device)
{
    __SIZE_TYPE__ next;
    stage->device = device;
    for (next = 0; next < stage->pointers.count; next++) {
        __UINTPTR_TYPE__ cell = stage->pointers.spans[next].from;
        void *pointer;
        __builtin_memcpy(&pointer, (void *)cell, sizeof pointer);
        if (device)
            pointer = heddle_moved(stage, device, (__UINTPTR_TYPE__)pointer);
        __builtin_memcpy(heddle_moved(stage, stage->bytes, cell), &pointer, sizeof pointer);
    }
}

/* Copies what the loop may have written from the buffer to where it belongs. */
__attribute__((unused))
static void heddle_unpack(struct heddle_stage *stage)
{
    __SIZE_TYPE__ next;
    heddle_redirect(stage, 0);
    for (next = 0; next < stage->pieces.count; next++) {
        const struct heddle_span *piece = &stage->pieces.spans[next];
        if (piece->writes)
            __builtin_memcpy((void *)piece->from, heddle_moved(stage, stage->bytes, piece->from),
                             piece->to - piece->from);
    }
    heddle_release(stage);
}
