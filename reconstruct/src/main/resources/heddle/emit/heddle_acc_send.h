__attribute__((unused))
static void heddle_acc_send(struct heddle_stage *stage)
{
    char *bytes = stage->bytes;
#pragma acc enter data create(bytes[0:stage->size])
#pragma acc host_data use_device(bytes)
    heddle_redirect(stage, bytes);
#pragma acc update device(bytes[0:stage->size])
}

__attribute__((unused))
static void heddle_acc_fetch(struct heddle_stage *stage)
{
    char *bytes = stage->bytes;
    (void)bytes;
#pragma acc exit data copyout(bytes[0:stage->size])
    heddle_unpack(stage);
}
