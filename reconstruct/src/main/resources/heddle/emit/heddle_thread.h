#ifdef _OPENMP
extern int heddle_threads(void) __asm__("omp_get_max_threads");
extern int heddle_thread(void) __asm__("omp_get_thread_num");
#else
#define heddle_threads() 1
#define heddle_thread() 0
#endif
#define HEDDLE_KEEP(note) (*((note).HEDDLE_SET = 1, &(note)))
