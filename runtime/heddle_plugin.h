/* What a plug-in gives the run time. docs/codelets.md describes how to write one. */
#ifndef HEDDLE_PLUGIN_H
#define HEDDLE_PLUGIN_H

#define HEDDLE_PLUGIN_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

/* `data` is the address of a value, or the device's copy of what a call touches of an array. That
   copy starts `offset` bytes after the array's element 0. If the call touches nothing of it, `data`
   is the caller's own pointer and `bytes` is 0. */
typedef struct heddle_argument {
  void *data;
  __SIZE_TYPE__ bytes;
  __PTRDIFF_TYPE__ offset;
  int is_array;
} heddle_argument;

#define HEDDLE_VALUE(type, argument) (*(const type *)(argument).data)
#define HEDDLE_ARRAY(argument) \
  ((void *)((__UINTPTR_TYPE__)(argument).data - (__UINTPTR_TYPE__)(argument).offset))

/* The results of `run`: all is done, nothing was written, or some of it may have been. */
enum { HEDDLE_DONE, HEDDLE_DECLINED, HEDDLE_FAILED };

/* The functions are called from any thread, but one at a time, and return when their work is done.
   All plug-ins of a back end must be able to use each other's memory. */
typedef struct heddle_plugin {
  int version;
  /* The types of the parameters, as the program states them. */
  const char *signature;
  /* The hash of the code that it was generated from. Null in one that was written by hand. */
  const char *origin;
  /* How many devices there are. Null means one. */
  int (*count)(void);
  /* These four are null for host memory. Copies return 0 if they work. */
  void *(*allocate)(int device, __SIZE_TYPE__ bytes);
  void (*release)(int device, void *memory);
  int (*upload)(int device, void *to, const void *from, __SIZE_TYPE__ bytes);
  int (*download)(int device, void *to, const void *from, __SIZE_TYPE__ bytes);
  int (*run)(int device, int count, const heddle_argument *arguments);
} heddle_plugin;

/* The one symbol that the run time looks for. */
extern __attribute__((visibility("default"))) const heddle_plugin heddle_entry;

#ifdef __cplusplus
}
#endif

#endif
