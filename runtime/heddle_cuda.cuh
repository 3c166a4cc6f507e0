/* The device's half of a CUDA plug-in. It comes after the support code of the file's kernels, and
   lends their regions the copies that the run time holds. */
#include "heddle_cuda.h"

namespace heddle_loans {

using namespace heddle;

struct loan {
  char *host, *device;
  size_t bytes, capacity;
  bool fetched;
};

/* A plug-in runs one call at a time. `ways` are those that the lent sections had. */
static loan loans[64];
static int count, ways[most_sections];

static bool select(int device) { return worked(cudaSetDevice(device)); }

static bool is_in(const section &part, const loan &whole) {
  return whole.bytes && part.bytes() && part.host < whole.host + whole.bytes && whole.host < part.host + part.bytes();
}

}  // namespace heddle_loans

extern "C" int heddle_cuda_count(void) {
  int count = 0, device = 0;
  /* A context is made only on the device that the run time then picks, unless there is just one. */
  if (!heddle::worked(cudaGetDeviceCount(&count))) return 0;
  return count > 1 || (count == 1 && heddle::has_device(&device)) ? count : 0;
}

extern "C" void *heddle_cuda_allocate(int device, size_t bytes) {
  void *memory = nullptr;
  return heddle_loans::select(device) && heddle::worked(cudaMalloc(&memory, bytes)) ? memory : nullptr;
}

extern "C" void heddle_cuda_release(int device, void *memory) {
  if (heddle_loans::select(device)) heddle::worked(cudaFree(memory));
}

extern "C" int heddle_cuda_upload(int device, void *to, const void *from, size_t bytes) {
  return !(heddle_loans::select(device) && heddle::worked(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice)));
}

extern "C" int heddle_cuda_download(int device, void *to, const void *from, size_t bytes) {
  return !(heddle_loans::select(device) && heddle::worked(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost)));
}

extern "C" int heddle_cuda_enter(int device, int total, const heddle_argument *arguments, void **arrays) {
  using namespace heddle_loans;
  if (!heddle_loans::select(device)) return 1;
  for (count = 0; count < total; count++) {
    const heddle_argument &argument = arguments[count];
    loan &each = loans[count];
    each.bytes = argument.is_array ? argument.bytes : 0;
    if (each.bytes > each.capacity) {
      free(each.host);
      each.host = (char *)malloc(each.bytes);
      each.capacity = each.host ? each.bytes : 0;
      if (!each.host) return 1;
    }
    each.device = (char *)argument.data;
    each.fetched = !each.bytes;
    arrays[count] = each.bytes ? (void *)((size_t)each.host - (size_t)argument.offset) : argument.data;
  }
  return 0;
}

extern "C" int heddle_cuda_begin(int resident) {
  using namespace heddle_loans;
  holdings &own = held();
  for (int at = own.start_of(own.depth + 1); at < own.count; at++) {
    section &part = own.all[at];
    ways[at] = part.way;
    for (int index = 0; index < count; index++) {
      const loan &whole = loans[index];
      if (whole.fetched || !is_in(part, whole)) continue;
      if (part.host < whole.host || part.host + part.bytes() > whole.host + whole.bytes) {
        fprintf(stderr, "heddle: a codelet needs more of `%s` than its stated size\n", part.name);
        abort();
      }
      part.device = whole.device + (part.host - whole.host);
      part.pitch = part.row_bytes;
      part.way = 0;
    }
  }
  return heddle_begin(resident);
}

extern "C" void heddle_cuda_fetch(int index) {
  using namespace heddle_loans;
  loan &whole = loans[index];
  if (whole.fetched) return;
  whole.fetched = true;
  check(cudaMemcpy(whole.host, whole.device, whole.bytes, cudaMemcpyDeviceToHost), "a kernel or its copy");
  /* A region that is under way goes on as if it had copied the array in. */
  holdings &own = held();
  for (int at = 0; at < own.count; at++)
    if (own.all[at].device && is_in(own.all[at], whole)) own.all[at].way = ways[at];
}

extern "C" int heddle_cuda_leave(unsigned long long written) {
  using namespace heddle_loans;
  for (int index = 0; index < count; index++) {
    const loan &whole = loans[index];
    if (whole.fetched && whole.bytes && written >> index & 1 &&
        !worked(cudaMemcpy(whole.device, whole.host, whole.bytes, cudaMemcpyHostToDevice)))
      return HEDDLE_FAILED;
  }
  return HEDDLE_DONE;
}
