#ifndef GRAVITY_H
#define GRAVITY_H

struct body {
  double x, y, mass;
};

double pull(const struct body *on, const struct body *by);

#endif
