/* A type 1 NUFFT in 2D on the host, checked against the direct sum. Link with -lm. */

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <fftarena/kernels/nufft.h>

enum { POINTS = 500, ROWS = 12, COLUMNS = 20 };

static void check(fftarena_status status) {
  if (status != FFTARENA_SUCCESS) {
    fprintf(stderr, "fftarena: %s\n", fftarena_last_error());
    exit(1);
  }
}

int main(void) {
  static double x[POINTS][2];
  /* malloc aligns to 16 bytes, as complex doubles must be. */
  double complex* strengths = malloc(POINTS * sizeof(double complex));
  double complex* modes = malloc(ROWS * COLUMNS * sizeof(double complex));
  if (strengths == NULL || modes == NULL) {
    return 1;
  }
  for (int j = 0; j < POINTS; ++j) {
    x[j][0] = 3 * sin(j);
    x[j][1] = 3 * cos(1.7 * j);
    strengths[j] = cos(0.3 * j) + sin(2.0 * j) * I;
  }

  const fftarena_nufft_problem problem = {.struct_size = sizeof(problem),
                                          .backend = FFTARENA_HOST,
                                          .precision = FFTARENA_F64,
                                          .type = FFTARENA_NUFFT_TYPE1,
                                          .rank = 2,
                                          .modes = {ROWS, COLUMNS},
                                          .points = POINTS,
                                          .tolerance = 1e-9,
                                          .sign = 1};
  const fftarena_nufft_points points = {.struct_size = sizeof(points),
                                        .count = POINTS,
                                        .coordinates = {&x[0][0], &x[0][1]},
                                        .stride = 2};
  fftarena_plan* plan = NULL;
  check(fftarena_nufft_plan(&problem, NULL, NULL, &plan));
  check(fftarena_nufft_set_points(plan, &points, NULL, NULL));
  check(fftarena_nufft_execute(plan, strengths, modes, NULL));
  fftarena_plan_destroy(plan);

  double error = 0;
  double norm = 0;
  for (int mode = 0; mode < ROWS * COLUMNS; ++mode) {
    const int k0 = mode / COLUMNS - ROWS / 2;
    const int k1 = mode % COLUMNS - COLUMNS / 2;
    double complex sum = 0;
    for (int j = 0; j < POINTS; ++j) {
      sum += strengths[j] * cexp((k0 * x[j][0] + k1 * x[j][1]) * I);
    }
    error = hypot(error, cabs(modes[mode] - sum));
    norm = hypot(norm, cabs(sum));
  }
  free(strengths);
  free(modes);
  printf("relative l2 error: %.1e\n", error / norm);
  return error <= 5e-9 * norm ? 0 : 1;
}
