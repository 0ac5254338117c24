/* Spatially variant lattices: a unit cell, bent and stretched to follow three fields of wave
 * vectors.
 *
 * The life cycle is plan, set_cell, execute, and optionally finish. Each step after planning may be
 * repeated with new data. Arrays are dense, with x as their fastest axis, and lengths and spacings
 * are listed in the order z, y, x. Unless stated otherwise, an array is on the plan's backend and
 * holds reals of the plan's precision. An array that a call writes may overlap no other of that
 * call's. */

#ifndef FFTARENA_KERNELS_LATTICE_H
#define FFTARENA_KERNELS_LATTICE_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming) */

#include <fftarena/kernels/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Beyond the upper limits given here, a problem is FFTARENA_UNSUPPORTED. So is one in f64 whose box
 * is over 10,000 times as long as it is thick. */
typedef struct fftarena_lattice_problem {
  size_t struct_size;
  int backend;
  int precision;
  /* The nodes of the coarse grid: nz, ny and nx. Each is 4 to 8192, with 2^30 nodes at most. */
  int64_t grid[3];
  /* The distance between coarse nodes: 1e-12 to 1e12, and within a factor of 1000 of each other.
   * The default, if all three are 0, is 1. */
  double spacing[3];
  /* 1 to 5. The cell's harmonics from -order to order on each axis are summed. */
  int order;
  /* 1 to 8; the default is 1. The fine grid has this many times the coarse nodes on each axis. */
  int upsample;
} fftarena_lattice_problem;

/* There is nothing to tune yet, so pass null. */
typedef struct fftarena_lattice_tuning {
  size_t struct_size;
  /* Must be 0. */
  int64_t reserved;
} fftarena_lattice_tuning;

/* What fftarena_lattice_finish derives from a field s. All arrays are on the fine grid. An output
 * that is null is not computed. */
typedef struct fftarena_lattice_finishing {
  size_t struct_size;
  /* v = (s - min s) / (max s - min s), or 0 if s is constant. */
  void* normalised;
  /* range[0] + (range[1] - range[0]) v. */
  void* ranged;
  /* v, but 0 on the grid's six faces. */
  void* bordered;
  /* s times `fill`. */
  void* filled;
  /* 1 where |v - iso| <= band, but 0 on the faces and everywhere else. */
  uint8_t* mask;
  /* An input, which only `filled` needs. */
  const void* fill;
  /* Each is from -1e30 to 1e30. */
  double range[2];
  /* From 0 to 1. */
  double iso;
  /* From 0 to 1; the default is 0.1. */
  double band;
} fftarena_lattice_finishing;

/* Checks the problem, and gives an upper bound on the backend's memory that a plan and its
 * workspace take. It needs no GPU. */
fftarena_status fftarena_lattice_estimate(const fftarena_lattice_problem* problem,
                                          const fftarena_options* options,
                                          const fftarena_lattice_tuning* tuning, size_t* bytes);

fftarena_status fftarena_lattice_plan(const fftarena_lattice_problem* problem,
                                      const fftarena_options* options,
                                      const fftarena_lattice_tuning* tuning, fftarena_plan** plan);

/* Sets the unit cell for later executions. `samples` is in the host's memory on either backend, and
 * need not outlive the call. Each of the three `lengths` is at least 2 order + 1, with 2^27 samples
 * at most. The samples are scaled to [0, 1], so they must be finite and not all equal. If they are
 * refused, the plan keeps the cell that it had.
 *
 * It may wait for the stream, so it cannot be captured in a graph. Earlier executions must have
 * ended, or be on that stream. A graph that was captured before it must be captured again. */
fftarena_status fftarena_lattice_set_cell(fftarena_plan* plan, const int64_t lengths[3],
                                          const double* samples, void* stream);

/* Needs a cell, and all three arrays:
 *
 *     waves    (3, 3, nz, ny, nx)  In: g1, g2 and g3, each as its x, y and z components, in radians
 *                                  per unit of length
 *     phases   (3, nz, ny, nx)     Out: for each g, the phi of zero mean whose gradient is closest
 *                                  to g by least squares
 *     field    the fine grid       Out: s = Re sum c(i, j, k) exp(sqrt(-1) (i phi1 + j phi2 +
 *                                  k phi3)), with c the cell's harmonics and each phi interpolated
 *
 * The field's error grows with the phases: in f32 it is at most 1e-4 of its range up to 8 periods
 * across the grid, and in proportion beyond that.
 *
 * If a wave has a NaN or an infinity anywhere, its whole phase is not finite and the whole field is
 * NaN. A host plan then returns FFTARENA_INVALID_ARGUMENT, and for a CUDA plan the next
 * fftarena_plan_wait does. The plan stays usable. */
fftarena_status fftarena_lattice_execute(fftarena_plan* plan, const void* waves, void* phases,
                                         void* field, void* stream);

/* Derives outputs from any field on the plan's fine grid. Like an execution, it uses the workspace,
 * neither allocates device memory nor waits, and can be captured in a graph. It does not check the
 * field's values: a field of NaNs gives NaN wherever v or s appears above, and a mask of zeros. */
fftarena_status fftarena_lattice_finish(fftarena_plan* plan, const void* field,
                                        const fftarena_lattice_finishing* finishing, void* stream);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
