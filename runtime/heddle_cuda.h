/* The host's half of a CUDA plug-in.

   A generated plug-in runs the codelet's function with its loops as kernels. Its arrays get addresses
   in host memory, which stays empty while only kernels use them: those find the device's copy. Where
   host code first names an array, the array moves there for the rest of the call. */
#ifndef HEDDLE_CUDA_H
#define HEDDLE_CUDA_H

#include "heddle_plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

int heddle_cuda_count(void);
void *heddle_cuda_allocate(int device, __SIZE_TYPE__ bytes);
void heddle_cuda_release(int device, void *memory);
int heddle_cuda_upload(int device, void *to, const void *from, __SIZE_TYPE__ bytes);
int heddle_cuda_download(int device, void *to, const void *from, __SIZE_TYPE__ bytes);

/* Sets `arrays` to the addresses that the function gets. Returns 0 if it works. */
int heddle_cuda_enter(int device, int count, const heddle_argument *arguments, void **arrays);
void heddle_cuda_fetch(int index);
/* Takes the place of `heddle_begin`. */
int heddle_cuda_begin(int resident);
/* Sends back what host code may have written, and gives the call's result. */
int heddle_cuda_leave(unsigned long long written);

#ifdef __cplusplus
}
#endif

#define HEDDLE_CUDA_MEMORY \
  heddle_cuda_count, heddle_cuda_allocate, heddle_cuda_release, heddle_cuda_upload, heddle_cuda_download

#define HEDDLE_ON_HOST(index, array) \
  (*(heddle_fetched >> (index) & 1 ? (void)0 : (heddle_fetched |= 1ULL << (index), heddle_cuda_fetch(index)), &(array)))

#endif
