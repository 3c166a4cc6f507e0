__attribute__((unused))
static void heddle_omp_send(struct heddle_stage *stage)
{
    char *bytes = stage->bytes;
#pragma omp target enter data map(alloc: bytes[0:stage->size])
#pragma omp target data map(alloc: bytes[0:stage->size]) use_device_ptr(bytes)
    heddle_redirect(stage, bytes);
#pragma omp target update to(bytes[0:stage->size])
}

__attribute__((unused))
static void heddle_omp_fetch(struct heddle_stage *stage)
{
    char *bytes = stage->bytes;
    (void)bytes;
#pragma omp target exit data map(from: bytes[0:stage->size])
    heddle_unpack(stage);
}
