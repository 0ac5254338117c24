/* Turns a layered unit cell by 30 degrees, and checks the result against the formula. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <fftarena/kernels/lattice.h>

enum { N = 16, NODES = N * N * N, CELL = 8 };

static void check(fftarena_status status) {
  if (status != FFTARENA_SUCCESS) {
    fprintf(stderr, "%s\n", fftarena_last_error());
    exit(1);
  }
}

int main(void) {
  static double cell[CELL * CELL * CELL], waves[3][3][NODES], phases[3][NODES], field[NODES];
  static uint8_t mask[NODES];
  const double pi = acos(-1), k = 2 * pi / 5; /* A period of 5 nodes. */
  const double kx = k * cos(pi / 6), ky = k * sin(pi / 6);

  /* The cell is one period of a cosine along x. */
  for (int i = 0; i < CELL * CELL * CELL; ++i) {
    cell[i] = cos(2 * pi * (i % CELL) / CELL);
  }
  /* g1 and g2 are turned about z. They could differ from node to node. */
  for (int i = 0; i < NODES; ++i) {
    waves[0][0][i] = waves[1][1][i] = kx;
    waves[0][1][i] = ky;
    waves[1][0][i] = -ky;
    waves[2][2][i] = k;
  }

  const fftarena_lattice_problem problem = {.struct_size = sizeof problem,
                                            .backend = FFTARENA_HOST,
                                            .precision = FFTARENA_F64,
                                            .grid = {N, N, N},
                                            .order = 2};
  const int64_t lengths[3] = {CELL, CELL, CELL};
  const fftarena_lattice_finishing finishing = {
      .struct_size = sizeof finishing, .mask = mask, .iso = 0.5};
  fftarena_plan* plan = NULL;
  check(fftarena_lattice_plan(&problem, NULL, NULL, &plan));
  check(fftarena_lattice_set_cell(plan, lengths, cell, NULL));
  check(fftarena_lattice_execute(plan, waves, phases, field, NULL));
  check(fftarena_lattice_finish(plan, field, &finishing, NULL));
  fftarena_plan_destroy(plan);

  /* The cell is scaled to [0, 1], and a phase is 0 at the grid's centre. */
  int wrong = 0, solid = 0;
  for (int i = 0; i < NODES; ++i) {
    const double x = i % N - (N - 1) / 2.0, y = i / N % N - (N - 1) / 2.0;
    wrong += !(fabs(field[i] - (1 + cos(kx * x + ky * y)) / 2) < 1e-12);
    solid += mask[i];
  }
  printf("%d of %d nodes are wrong, and %d are solid\n", wrong, NODES, solid);
  return wrong == 0 && solid > 0 ? 0 : 1;
}
