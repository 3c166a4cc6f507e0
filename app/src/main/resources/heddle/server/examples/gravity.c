#include <math.h>

#include "gravity.h"

double pull(const struct body *on, const struct body *by) {
  double dx = by->x - on->x, dy = by->y - on->y;
  double r = sqrt(dx * dx + dy * dy + 1e-9);
  return by->mass * dx / (r * r * r);
}
