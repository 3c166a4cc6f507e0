#define HEDDLE_ALIKE(a, b) (__builtin_strcmp(HEDDLE_TEXT(a), HEDDLE_TEXT(b)) == 0)
