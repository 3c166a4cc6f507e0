/* Deriche's recursive smoothing: a causal and an anticausal filter on rows, then on columns. */
#include <polybench.h>

void smooth(int h, int w, real alpha, MATRIX(in, h, w), MATRIX(rows, h, w), MATRIX(out, h, w)) {
  real e = exp(-alpha), gain = (1 - e) * (1 - e) / (1 + 2 * alpha * e - e * e);
  real here = gain, behind = gain * e * (alpha - 1);
  real ahead = gain * e * (alpha + 1), further = -gain * e * e;
  real first = 2 * e, second = -e * e;
  for (int i = 0; i < h; i++) {
    real x1 = 0, x2 = 0, y1 = 0, y2 = 0;
    for (int j = 0; j < w; j++) {
      real y = here * AT(in, i, j) + behind * x1 + first * y1 + second * y2;
      x1 = AT(in, i, j), y2 = y1, y1 = y;
      AT(rows, i, j) = y;
    }
    x1 = y1 = y2 = 0;
    for (int j = w - 1; j >= 0; j--) {
      real y = ahead * x1 + further * x2 + first * y1 + second * y2;
      x2 = x1, x1 = AT(in, i, j), y2 = y1, y1 = y;
      AT(rows, i, j) += y;
    }
  }
  for (int j = 0; j < w; j++) {
    real x1 = 0, x2 = 0, y1 = 0, y2 = 0;
    for (int i = 0; i < h; i++) {
      real y = here * AT(rows, i, j) + behind * x1 + first * y1 + second * y2;
      x1 = AT(rows, i, j), y2 = y1, y1 = y;
      AT(out, i, j) = y;
    }
    x1 = y1 = y2 = 0;
    for (int i = h - 1; i >= 0; i--) {
      real y = ahead * x1 + further * x2 + first * y1 + second * y2;
      x2 = x1, x1 = AT(rows, i, j), y2 = y1, y1 = y;
      AT(out, i, j) += y;
    }
  }
}

int main(void) {
  int h = SIZE(64, 128, 480, 2160), w = SIZE(64, 192, 720, 4096);
  real *in = noise(h * w), *rows = noise(h * w), *out = noise(h * w);
  TIMED(smooth(h, w, 0.5, ROWS(in, w), ROWS(rows, w), ROWS(out, w)));
  print("out", out, h * w);
}
