#pragma hmpp blend codelet, target=CUDA, args[y].io=inout
void blend(int n, float k, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] = k * x[i] + (1 - k) * y[i];
}

void fade(int n, const float *image, float *screen) {
  #pragma hmpp blend callsite
  blend(n, 0.25f, image, screen);
}
