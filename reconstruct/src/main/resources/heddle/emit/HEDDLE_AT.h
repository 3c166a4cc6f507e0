#define HEDDLE_AT(p, i) ((__UINTPTR_TYPE__)(p) + (__UINTPTR_TYPE__)(i) * sizeof *(p))
