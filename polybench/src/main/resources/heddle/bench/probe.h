/* What probe.c and device.c share. */
extern struct bench_device {
  int counting, has_context;
  double start_seconds, memory_seconds;
  long long launches, bytes_in, bytes_out;
} bench_device;

double bench_now(void);

/* Creates the GPU context and loads the program's kernels, so that the timer sees neither. */
void bench_warm_up(void);
