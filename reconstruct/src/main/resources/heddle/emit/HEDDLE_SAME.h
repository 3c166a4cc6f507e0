#define HEDDLE_SAME(p, q) ((__UINTPTR_TYPE__)(p) == (__UINTPTR_TYPE__)(q))
