#define HEDDLE_AT(p, i) ((__UINTPTR_TYPE__)(p) + (__UINTPTR_TYPE__)(i) * sizeof *(p))

#define HEDDLE_APART(p, p_from, p_to, q, q_from, q_to) \
    (HEDDLE_AT(p, p_to) <= HEDDLE_AT(q, q_from) || HEDDLE_AT(q, q_to) <= HEDDLE_AT(p, p_from))
