/* A region lists its arrays, and begins if a device can hold them. */
enum { HEDDLE_NEITHER, HEDDLE_IN, HEDDLE_OUT, HEDDLE_BOTH, HEDDLE_PITCHED };
#ifdef __cplusplus
extern "C" {
#endif
int heddle_map(const char *, __UINTPTR_TYPE__, long long, long long, __SIZE_TYPE__, int);
int heddle_begin(int);
void *heddle_device(const char *);
long long heddle_pitch(const char *);
void heddle_update(const volatile void *, __SIZE_TYPE__, int);
void heddle_end(void);
#ifdef __cplusplus
}
#endif
#define HEDDLE_MAP(p, first, count, way) \
    heddle_map(#p, (__UINTPTR_TYPE__)(p), first, count, sizeof *(p), way)
#define HEDDLE_DEVICE(p) ((__typeof__(&*(p)))heddle_device(#p))
#define HEDDLE_UPDATE(p, first, count, way) heddle_update((p) + (first), (count) * sizeof *(p), way)
