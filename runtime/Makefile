# Builds libheddle.a, and the plug-ins whose sources are in this directory: those for CUDA if there
# is an nvcc. `make mpi` adds the remote back end.
CFLAGS ?= -O3
NVCC ?= nvcc
NVCCFLAGS ?= -O3
MPICC ?= mpicc

own = -std=gnu11 -D_GNU_SOURCE -fPIC -pthread $(CFLAGS)
# The first line of a generated source lists the flags that change what its code means.
plugin = -fPIC -fvisibility=hidden $(shell sed -n '1s|^/\* Flags:\(.*\)\*/$$|\1|p' $<) $(CFLAGS)
library = buffers.o calls.o directives.o drivers.o loader.o messages.o transfers.o workers.o

all: libheddle.a plugins
plugins: openmp $(if $(shell command -v $(firstword $(NVCC))),cuda)
openmp: $(patsubst %.c,%.so,$(wildcard *.openmp.c))
cuda: $(patsubst %.c,%.so,$(wildcard *.cuda.c))
mpi: heddle-mpi.so heddle-daemon
.PHONY: all plugins openmp cuda mpi
.DELETE_ON_ERROR:

libheddle.a: $(library)
	$(AR) rcs $@ $^

$(library): %.o: %.c internal.h heddle_codelet.h heddle_plugin.h remote.h
	$(CC) $(own) -x c -c $< -o $@

%.openmp.so: %.openmp.c heddle_plugin.h
	$(CC) $(plugin) -fopenmp -shared -x c $< -o $@ -lm

%.cuda.o: %.cuda.c heddle_plugin.h heddle_cuda.h
	$(CC) $(plugin) -x c -c $< -o $@

%.cuda.so: %.kernels.cu %.cuda.o heddle_cuda.cuh
	$(NVCC) $(NVCCFLAGS) -shared -Xcompiler -fPIC,-fvisibility=hidden $< $*.cuda.o -o $@

heddle-mpi.so: bridge.c remote.h heddle_plugin.h
	$(MPICC) $(own) -shared $< -o $@

heddle-daemon: daemon.c loader.o messages.o remote.h
	$(MPICC) $(own) $< loader.o messages.o -o $@ -ldl
