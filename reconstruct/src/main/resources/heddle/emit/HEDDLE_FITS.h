#define HEDDLE_FITS(x, type) \
    (sizeof(+(x)) == sizeof(type) && __builtin_types_compatible_p(__typeof__((x) + (type)0), type) \
     && ((x) * 0 - 1 < 1) == ((type)-1 < 1))
