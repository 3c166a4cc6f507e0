/* Counts guards in a file that all processes of the run map, so no way of ending loses a count.
   It comes before the user's text, which may set feature macros: hence no system header.
   Heddle defines HEDDLE_COUNT_FILE, _SLOTS, _ON and _WORKERS before it. */

#ifdef __cplusplus
extern "C" {
#endif

int heddle_count_open(const char *, int, ...) __asm__("open");
void *heddle_count_mmap(void *, unsigned long, int, int, int, long) __asm__("mmap");
int heddle_count_close(int) __asm__("close");
void heddle_count_abort(void) __asm__("abort");

/* Weak and not static, as C's external inline functions may call it. */
__attribute__((weak)) void heddle_count_add(int heddle_slot) {
  enum { HEDDLE_O_RDWR = 2, HEDDLE_PROT_READ_WRITE = 3, HEDDLE_MAP_SHARED = 1 };
  static unsigned long *heddle_shared;
  unsigned long *heddle_slots = __atomic_load_n(&heddle_shared, __ATOMIC_ACQUIRE);
  if (!heddle_slots) {
    int heddle_file = heddle_count_open(HEDDLE_COUNT_FILE, HEDDLE_O_RDWR);
    if (heddle_file < 0) heddle_count_abort();
    heddle_slots = (unsigned long *)heddle_count_mmap(
        0, HEDDLE_COUNT_SLOTS * sizeof *heddle_slots, HEDDLE_PROT_READ_WRITE, HEDDLE_MAP_SHARED,
        heddle_file, 0);
    heddle_count_close(heddle_file);
    __atomic_store_n(&heddle_shared, heddle_slots, __ATOMIC_RELEASE);
  }
  __atomic_fetch_add(heddle_slots + heddle_slot, 1, __ATOMIC_RELAXED);
}

#if HEDDLE_COUNT_ON

int heddle_count_threads(void) __asm__("omp_get_max_threads");
int heddle_count_omp_devices(void) __asm__("omp_get_num_devices");
int heddle_count_acc_devices(int) __asm__("acc_get_num_devices");
enum { HEDDLE_ACC_DEVICE_NOT_HOST = 4 };

/* Slot 0 counts the files that were built with directives on, and slot 1 the launches that had
   a second thread or a device. Each region has two more: failed and taken. */
__attribute__((constructor)) static void heddle_count_start(void) { heddle_count_add(0); }

__attribute__((weak)) int heddle_count(int heddle_slot, int heddle_taken) {
  heddle_count_add(heddle_slot + heddle_taken);
  if (heddle_taken && HEDDLE_COUNT_WORKERS) heddle_count_add(1);
  return heddle_taken;
}

#define HEDDLE_COUNT(slot, test) heddle_count(slot, !!(test))
#else
#define HEDDLE_COUNT(slot, test) (test)
#endif

#ifdef __cplusplus
}
#endif
