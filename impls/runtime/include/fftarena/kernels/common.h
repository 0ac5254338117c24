/* What the C interfaces of fftarena's kernels share: statuses, options, and the functions that take
 * any plan. It is C99, and needs no CUDA header.
 *
 * Every struct begins with `struct_size`, which the caller sets to its sizeof. An optional field
 * that is zero has its default, so a program keeps working when a later version adds fields. */

#ifndef FFTARENA_KERNELS_COMMON_H
#define FFTARENA_KERNELS_COMMON_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size) */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fftarena_status {
  FFTARENA_SUCCESS = 0,
  /* A mistake in the call or in its data, such as a null pointer or a point that is NaN. */
  FFTARENA_INVALID_ARGUMENT = 1,
  /* A valid problem that these kernels, this build or this machine cannot compute. */
  FFTARENA_UNSUPPORTED = 2,
  FFTARENA_OUT_OF_MEMORY = 3,
  /* Anything else, such as an error of CUDA. */
  FFTARENA_FAILED = 4
} fftarena_status;

/* Where a plan computes. FFTARENA_CUDA is the device that is current when the plan is made. */
enum { FFTARENA_HOST = 1, FFTARENA_CUDA = 2 };

/* Of real values. A complex value is two of them, and must be aligned to its whole size. */
enum { FFTARENA_F32 = 1, FFTARENA_F64 = 2 };

/* A plan runs one execution at a time. Any thread may use it, and calls on it take turns. */
typedef struct fftarena_plan fftarena_plan;

/* How to plan. A null pointer in its place gives the defaults. */
typedef struct fftarena_options {
  size_t struct_size;
  /* For work on the host. The default is omp_get_max_threads() when the plan is made. */
  int threads;
  /* If not 0, planning times several methods on memory of its own, and keeps the fastest. */
  int tune;
  /* If not 0, the plan allocates no workspace. Give it one with fftarena_plan_set_workspace. */
  int external_workspace;
  /* Must be 0. */
  int reserved;
  /* Both or neither. They replace cudaMalloc and cudaFree for a CUDA plan, and the allocator of the
   * large arrays of a host plan. `allocate` returns memory aligned to 256 bytes, or null if it has
   * none. cuFFT and FFTW allocate their own tables. */
  void* (*allocate)(void* allocator, size_t bytes);
  void (*release)(void* allocator, void* memory);
  /* Passed to those two. */
  void* allocator;
} fftarena_options;

typedef struct fftarena_value {
  const char* name;
  double value;
} fftarena_value;

/* Why this thread's latest failed call failed. It lasts until another of its calls fails. */
const char* fftarena_last_error(void);

/* Such as "0.1.0". */
const char* fftarena_version(void);

/* Loads cuFFT, as a plan that needs it would, and gives its version. */
fftarena_status fftarena_cufft_version(const char** version);

/* The plan's executions must have ended. A null plan is ignored. */
void fftarena_plan_destroy(fftarena_plan* plan);

/* The workspace is scratch memory on the plan's backend. Its contents do not matter between
 * executions, so plans that never run at the same time can share one. */
fftarena_status fftarena_plan_workspace_bytes(fftarena_plan* plan, size_t* bytes);

/* For a plan made with `external_workspace`. Later executions use this memory, from its first
 * multiple of 256 bytes on. So if it may be unaligned, give 255 bytes more than the plan asks for.
 * It may change before any execution. */
fftarena_status fftarena_plan_set_workspace(fftarena_plan* plan, void* workspace, size_t bytes);

/* Waits for the stream. An execution on a GPU returns before it has read its data, so this is where
 * invalid data is reported: FFTARENA_INVALID_ARGUMENT, if any execution since the last wait had
 * some. Here and everywhere, a stream is a cudaStream_t, and a host plan takes null. */
fftarena_status fftarena_plan_wait(fftarena_plan* plan, void* stream);

/* What the plan chose, such as its number of kernel launches. It has "tuned" if timing decided.
 * The array lasts until the plan is asked for metrics or phase times again. */
fftarena_status fftarena_plan_metrics(fftarena_plan* plan, const fftarena_value** values,
                                      size_t* count);

/* Makes the next execution time its phases. That execution cannot be captured in a graph. */
fftarena_status fftarena_plan_time_next(fftarena_plan* plan);

/* Waits for the latest timed execution, and gives each phase's seconds. The array lasts as long as
 * that of the metrics. */
fftarena_status fftarena_plan_phase_times(fftarena_plan* plan, const fftarena_value** values,
                                          size_t* count);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
