#ifdef _OPENMP
extern int heddle_thread(void) __asm__("omp_get_thread_num");
#else
#define heddle_thread() 0
#endif
#define HEDDLE_KEEP(note) (*((note).HEDDLE_SET = 1, &(note)))
