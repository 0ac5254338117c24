/* Nonuniform FFTs in 1 to 3 dimensions, on the host or on a CUDA device.
 *
 * As with FINUFFT: make a plan, set its points, and execute it any number of times. The points may
 * be set again. The functions of common.h apply to the plan. */

#ifndef FFTARENA_KERNELS_NUFFT_H
#define FFTARENA_KERNELS_NUFFT_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size) */

#include <fftarena/kernels/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With points x_j, targets q_m and the sign s. Nothing is normalised. On an axis of N modes, k runs
 * from -floor(N/2) to floor((N-1)/2). */
enum {
  /* f[k] = sum_j c[j] exp(s i k.x_j) */
  FFTARENA_NUFFT_TYPE1 = 1,
  /* c[j] = sum_k f[k] exp(s i k.x_j) */
  FFTARENA_NUFFT_TYPE2 = 2,
  /* f[m] = sum_j c[j] exp(s i q_m.x_j) */
  FFTARENA_NUFFT_TYPE3 = 3,
  /* g[l] = sum_j c[j] psi(l - u_j), on a periodic grid of shape `modes`, with u = N frac(x / 2 pi).
   * The tolerance selects the kernel psi, which docs/nufft.md defines. */
  FFTARENA_NUFFT_SPREAD = 4,
  /* c[j] = sum_l g[l] psi(l - u_j) */
  FFTARENA_NUFFT_INTERP = 5
};

/* The index of mode k on an axis of N modes: k + floor(N/2), or k modulo N. */
enum { FFTARENA_NUFFT_CENTRED = 0, FFTARENA_NUFFT_FFT_ORDER = 1 };

typedef struct fftarena_nufft_problem {
  size_t struct_size;
  int backend;
  int precision;
  int type;
  /* 1, 2 or 3. */
  int rank;
  /* The first `rank` entries count, slowest axis first. Type 3 has no modes and may leave them 0.
   * For its estimate, give 2 X S / pi, where the points span 2 X and the targets 2 S. */
  int64_t modes[3];
  /* The expected numbers of points, and of targets in type 3. They may be 0. The estimate is for
   * these numbers. fftarena_nufft_set_points takes any others, and then allocates again. */
  int64_t points;
  int64_t targets;
  /* The number of transforms on the same points. The default is 1. */
  int64_t batch;
  /* The relative l2 error to aim for: below 1, and at least 1e-6 in f32 or 1e-14 in f64. */
  double tolerance;
  /* -1 or +1. Spreading and interpolation have no sign, and may leave it 0. */
  int sign;
  /* Only types 1 and 2 take FFTARENA_NUFFT_FFT_ORDER. */
  int order;
} fftarena_nufft_problem;

enum { FFTARENA_NUFFT_ON = 1, FFTARENA_NUFFT_OFF = 2, FFTARENA_NUFFT_FUSED = 3 };

/* A field that is 0 is chosen automatically, and a null pointer stands for all zeros. A backend
 * ignores the fields of the other. docs/nufft-variants.md explains the terms. */
typedef struct fftarena_nufft_tuning {
  size_t struct_size;
  /* Up to 1024: the side of a bin in grid cells, or the planes that a CUDA block sweeps. */
  int bin;
  /* Up to 2^20: the maximum number of a bin's points that one block or thread takes. If points are
   * repeated, a value above the automatic one can make CUDA miss the tolerance. */
  int subproblem;
  /* CUDA, up to 32: the rows of a tile in 3D. */
  int rows;
  /* CUDA, up to 1024: to interpolate in 1D and 2D, the points are sorted in this many groups. */
  int groups;
  /* CUDA, ON or OFF: whether the points are sorted. Only interpolation in 1D and 2D takes OFF. */
  int sort;
  /* CUDA: ON is cuFFT, which in 3D skips the planes that hold no modes, and OFF is cuFFT on the
   * whole grid. FUSED is our own FFT, pruned on every axis, which NVRTC compiles for each grid. */
  int prune;
  /* Host, with options.tune: the seconds that FFTW may spend measuring each axis. FFTW cannot
   * report its time limit, so any value but 0 removes a limit that the application has set. */
  double tune_seconds;
  /* Types 1 and 2, up to 4: by how many cells the kernel is widened, so that a fine grid of
   * less than twice the modes is enough. It is widened less where rounding would spoil the result.
   * With -1 it is not widened. The automatic choice goes by `problem.points`. */
  int64_t widening;
  /* Up to 256, except in type 3: the most members of a batch that go at once, each on a grid
   * of its own. */
  int64_t members;
  /* Host, 16, 32 or 64: the size of the vectors that spread and interpolate. The automatic choice
   * is 32 where the processor has AVX2. */
  int64_t vector_bytes;
} fftarena_nufft_tuning;

typedef struct fftarena_nufft_points {
  size_t struct_size;
  /* From 0 to 2^31 - 2^20. */
  int64_t count;
  /* Reals of the plan's precision, in the memory of its backend. Point j has coordinates[a][j *
   * stride] on axis a. They are in radians, and may have any finite value. */
  const void* coordinates[3];
  /* Up to 2^24. The default is 1. For an array x[count][rank], it is `rank`, and coordinates[a] is
   * &x[0][a]. */
  int64_t stride;
} fftarena_nufft_points;

/* Whether the problem can be planned, and an upper bound on the backend memory that the plan and
 * its workspace take. */
fftarena_status fftarena_nufft_estimate(const fftarena_nufft_problem* problem,
                                        const fftarena_options* options,
                                        const fftarena_nufft_tuning* tuning, size_t* bytes);

/* Writes the `rank` lengths of the oversampled grid, which takes most of that memory. For type 3
 * they are upper bounds, from `modes`. It does not check that the grid is within the limits. */
fftarena_status fftarena_nufft_fine_grid(const fftarena_nufft_problem* problem,
                                         const fftarena_nufft_tuning* tuning, int64_t* lengths);

/* A host plan of types 1 to 3 uses FFTW, which may be the application's own copy. It leaves FFTW's
 * wisdom and number of threads as they were, but it does call fftw_init_threads. FFTW's planner is
 * not thread-safe, so the application must not use it while another thread makes or destroys such a
 * plan, or sets its points. fftw_cleanup invalidates such plans. options.tune has FFTW measure. */
fftarena_status fftarena_nufft_plan(const fftarena_nufft_problem* problem,
                                    const fftarena_options* options,
                                    const fftarena_nufft_tuning* tuning, fftarena_plan** plan);

/* Checks and sorts the points. `targets` is for type 3, and must otherwise be null. A coordinate
 * that is NaN or infinite is FFTARENA_INVALID_ARGUMENT. After any failure, the plan has no points.
 *
 * Executions may read the coordinates. Keep them in place and unchanged until the last execution on
 * these points has ended. The structs themselves may go at once.
 *
 * It may allocate, and it waits for the stream. Earlier executions must have ended or be on this
 * stream, and graphs that captured them become invalid. It does not use the workspace. In type 3,
 * the points decide the size of the workspace, so ask for that size after each call. */
fftarena_status fftarena_nufft_set_points(fftarena_plan* plan, const fftarena_nufft_points* points,
                                          const fftarena_nufft_points* targets, void* stream);

/* The arrays are interleaved complex values: one for each point or target, or the modes in C order.
 * The transforms of a batch follow each other with no gap. The output must overlap neither the
 * input nor the coordinates. The phases are "spread", "fft", "deconvolve" and "interp". */
fftarena_status fftarena_nufft_execute(fftarena_plan* plan, const void* input, void* output,
                                       void* stream);

/* Loads FFTW, as a host plan would, and gives its version. */
fftarena_status fftarena_nufft_fftw_version(const char** version);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
