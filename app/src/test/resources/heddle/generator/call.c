/* Reads calls, fills their memory and hashes what they leave in it. */
#include "call.h"

#include <stdio.h>
#include <string.h>

static const struct call *current;

int read_call(struct call *c) {
  current = c;
  *c = (struct call){0};
  if (scanf("%d %d %ld %ld %ld %d %d %d %d %d", &c->function, &c->id, &c->n, &c->m, &c->k, &c->seed,
            &c->width, &c->floating, &c->pattern, &c->nullable) != 10)
    return 0;
  for (int p = 0; p < POINTERS; p++)
    if (scanf("%d %ld", &c->block[p], &c->offset[p]) != 2)
      return 0;
  return 1;
}

int width_of(const struct call *call, int block) {
  return block == INDEX_BLOCK ? (int)sizeof(int) : call->width;
}

static long index_at(int pattern, long i, unsigned noise) {
  switch (pattern) {
  case 0: return i;
  case 1: return i ^ 5;
  case 2: return 2 * i + noise % 3;
  case 3: return noise % 6;
  default: return (long)(noise % 14) - 2;
  }
}

void fill(const struct call *call, int block, char *origin, struct extent extent) {
  int width = width_of(call, block);
  for (long i = extent.low / width; i < extent.high / width; i++) {
    unsigned noise = ((unsigned)i + 977u * block + 7919u * call->seed) * 2654435761u;
    noise = (noise ^ noise >> 15) * 2246822519u >> 12;
    long value = block == INDEX_BLOCK ? index_at(call->pattern, i, noise) : (long)(noise % 13) - 3;
    void *at = origin + i * width;
    if (width == 2)
      *(short *)at = (short)value;
    else if (width == 4)
      *(int *)at = (int)value;
    else if (call->floating)
      *(double *)at = (double)value;
    else
      *(long *)at = value;
  }
}

void mix(struct call *call, const void *data, long bytes, int width) {
  for (long at = 0; at < bytes; at += width) {
    unsigned long bits = 0;
    memcpy(&bits, (const char *)data + at, width);
    /* A reordered sum may turn -0.0 into 0.0. */
    if (call->floating && bits == 1ul << 63)
      bits = 0;
    call->hash = (call->hash ^ bits ^ call->hash >> 29) * 1099511628211ul + 1;
  }
}

void fill_object(void *object, int number, long bytes) {
  fill(current, POINTERS + number, object, (struct extent){0, bytes});
}

unsigned long hash_object(const void *object, long bytes) {
  struct call copy = *current;
  mix(&copy, object, bytes, copy.width);
  return copy.hash;
}
