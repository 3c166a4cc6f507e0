#define HEDDLE_APART(p, p_from, p_to, q, q_from, q_to) \
    ((__INTPTR_TYPE__)(HEDDLE_AT(q, q_from) - HEDDLE_AT(p, p_to)) >= 0 \
     || (__INTPTR_TYPE__)(HEDDLE_AT(p, p_from) - HEDDLE_AT(q, q_to)) >= 0)
