#ifdef _OPENMP
#include <omp.h>
#define heddle_threads() omp_get_max_threads()
#define heddle_thread() omp_get_thread_num()
#else
#define heddle_threads() 1
#define heddle_thread() 0
#endif
#define HEDDLE_KEEP(note) (*((note).HEDDLE_SET = 1, &(note)))
