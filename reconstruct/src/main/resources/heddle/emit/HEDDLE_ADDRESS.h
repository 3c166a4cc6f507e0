#ifdef __cplusplus
#define HEDDLE_ADDRESS(x) __builtin_addressof(x)
#else
#define HEDDLE_ADDRESS(x) (&(x))
#endif
