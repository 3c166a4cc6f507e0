__attribute__((unused))
static int heddle_cuda_send(struct heddle_stage *stage)
{
    if (!heddle_map("stage", (__UINTPTR_TYPE__)stage->bytes, 0, stage->size, 1, HEDDLE_OUT)
        || !heddle_begin(0)) {
        heddle_release(stage);
        return 0;
    }
    heddle_redirect(stage, (char *)heddle_device("stage"));
    heddle_update(stage->bytes, stage->size, HEDDLE_IN);
    return 1;
}

__attribute__((unused))
static void heddle_cuda_fetch(struct heddle_stage *stage)
{
    heddle_end();
    heddle_unpack(stage);
}
