/* One call of a generated function: its arguments, the memory behind them, and its results. */
#include <stddef.h>
#include <stdint.h>

enum { POINTERS = 6, INDEX_BLOCK = 3, ROWS = 32 };

/* Bytes, counted from a block's origin. A block that nothing touches has low > high. */
struct extent {
  long low, high;
};

struct call {
  int function, id;
  long n, m, k;
  int seed, width, floating, pattern, nullable;
  /* Each pointer lies some bytes into a block. Pointers into the same block may overlap. */
  int block[POINTERS];
  long offset[POINTERS];
  struct extent extent[POINTERS];
  char *pointer[POINTERS];
  unsigned long hash;
};

extern void (*const functions[])(struct call *);

int read_call(struct call *call);
int width_of(const struct call *call, int block);
/* A value depends on its distance from the origin only, so a block may be cut to any extent. */
void fill(const struct call *call, int block, char *origin, struct extent extent);
void mix(struct call *call, const void *data, long bytes, int width);

/* The same for the blocks of a wrapper, in the call that was read last. */
void fill_object(void *object, int number, long bytes);
unsigned long hash_object(const void *object, long bytes);

#define FILL(call, object) \
  fill(call, POINTERS, (char *)&(object), (struct extent){0, sizeof(object)})
#define MIX(call, object) mix(call, &(object), sizeof(object), (call)->width)
/* Rows that are the same, overlap or lie apart. */
#define ROW(call, r) \
  (void *)((uintptr_t)(call)->pointer[2] + (r) * (call)->width * ((call)->seed % 4 * 5))
