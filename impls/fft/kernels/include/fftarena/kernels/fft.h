/* Batched discrete Fourier transforms on a CUDA device:
 *
 *     output[k] = scale * sum over j of input[j] exp(sign 2 pi i j k / n)
 *
 * Arrays on the device get the fused FFT. Arrays in the host's memory get the decomposed FFT, which
 * streams them through the device in chunks, so they may be larger than its memory. */

#ifndef FFTARENA_KERNELS_FFT_H
#define FFTARENA_KERNELS_FFT_H

#include <fftarena/kernels/common.h>

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size) */

#ifdef __cplusplus
extern "C" {
#endif

/* Where the input and the output are. */
enum {
  /* Complex or real, with up to 2^30 points, and lengths whose prime factors are at most 13. Real
   * arrays must be aligned like complex ones. */
  FFTARENA_FFT_DEVICE_MEMORY = 0,
  /* From cudaMallocHost or cudaHostRegister. Any lengths and strides, complex or real. */
  FFTARENA_FFT_PINNED_MEMORY = 1,
  /* The same from malloc. The host's threads copy it, so an execution blocks the caller. */
  FFTARENA_FFT_PAGEABLE_MEMORY = 2
};

/* The kernels for arrays on the device. */
enum {
  /* Only for complex, contiguous transforms whose lengths are powers of two, with no scale. */
  FFTARENA_FFT_PREBUILT_KERNEL = 1,
  /* NVRTC compiles it for each shape, and the machine code is kept on disk. */
  FFTARENA_FFT_COMPILED_KERNEL = 2
};

typedef struct fftarena_fft_problem {
  size_t struct_size;
  /* FFTARENA_CUDA. The host has no FFT here. */
  int backend;
  int precision;
  /* -1 for the forward transform, and +1 for the backward one. */
  int sign;
  /* If not 0, the forward transform takes reals, and the backward one gives them. The complex side
   * then has n / 2 + 1 values along the last axis. */
  int real;
  /* If not 0, each execution's output is its input. Otherwise the input is left as it is. */
  int in_place;
  int location;
  /* The array has `dimensions` axes, 32 at most. The last `rank` of them, 1 to 3, are transformed,
   * and the others are the batch. A `rank` of 0 means all. */
  int dimensions;
  int rank;
  /* The length of each axis. For a real transform, that of the real array. */
  const int64_t* shape;
  /* For each axis, in that side's own elements, and positive. Null means contiguous in C order. For
   * the real side in place, it means rows that are padded to 2 (n / 2 + 1) reals. */
  const int64_t* input_strides;
  const int64_t* output_strides;
  /* For arrays in the host's memory: the device memory that the plan and its workspace may take.
   * The default, and the limit, is 90% of what is free. */
  int64_t max_device_bytes;
  /* The same for the plan's own arrays in the host's memory. The default is no limit. */
  int64_t max_host_bytes;
  /* The default is 1. Any other needs the arrays to be on the device. */
  double scale;
} fftarena_fft_problem;

/* Overrides what the planner would choose. A null pointer in its place leaves all to the planner.
 */
typedef struct fftarena_fft_tuning {
  size_t struct_size;
  /* The fused FFT: the threads in a block, a power of two from 32 to 512. */
  int block_threads;
  /* Which way to divide the butterflies among passes: 1 is the best by the planner's estimate. */
  int route;
  /* The bytes that may stay in L2 from one pass to the next. */
  int64_t slab_bytes;
  /* The decomposed FFT: the usual size of a chunk. */
  int64_t chunk_bytes;
  /* The bytes of the intermediate array that may stay on the device, or -1 for none. */
  int64_t kept_bytes;
  /* How many chunks are in flight at once, 64 at most. */
  int64_t slots;
  /* The fused FFT: which kernel. The default is the compiled one, or if NVRTC is not installed, the
   * prebuilt one. */
  int64_t kernel;
  /* The compiled kernel: how many blocks share a tile, up to 16, in each launch where they can. */
  int64_t cluster_blocks;
} fftarena_fft_tuning;

/* Whether the problem is supported, and a bound on the device memory of its plan and workspace.
 * Only the prebuilt kernel is tuned, and that takes more for a while: two arrays of one transform
 * or up to 1 GiB, if they fit. */
fftarena_status fftarena_fft_estimate(const fftarena_fft_problem* problem,
                                      const fftarena_options* options,
                                      const fftarena_fft_tuning* tuning, size_t* bytes);

fftarena_status fftarena_fft_plan(const fftarena_fft_problem* problem,
                                  const fftarena_options* options,
                                  const fftarena_fft_tuning* tuning, fftarena_plan** plan);

/* Queues the transform on the stream. Out of place, the two arrays' address ranges must be apart.
 *
 * A plan with the metric "host_copies" also copies data with the host's threads, and so blocks the
 * caller. In a graph the device makes those copies, which is slower, and needs pinned memory. A
 * plan with the metric "widened" always blocks, and cannot be captured. */
fftarena_status fftarena_fft_execute(fftarena_plan* plan, const void* input, void* output,
                                     void* stream);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
