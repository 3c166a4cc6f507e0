/* libgomp's idle threads crash if dlclose unmaps it along with the last library that needs it. */
#if defined(__PIC__) && !defined(__PIE__) && defined(__linux__) && !defined(__mips__)
static void *heddle_dlopen(const char *, int) __attribute__((__weakref__("dlopen")));
__attribute__((__constructor__, __no_profile_instrument_function__)) static void heddle_stay(void)
{
    /* RTLD_NODELETE | RTLD_NOLOAD | RTLD_LAZY */
    if (heddle_dlopen) heddle_dlopen("libgomp.so.1", 0x1005);
}
#endif
