/* A batch of 2D FFTs on the GPU. Each input is one plane wave, so its transform is one peak. */

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <fftarena/kernels/fft.h>

#define BATCH 4
#define ROWS 64
#define COLUMNS 128

static float values[BATCH][ROWS][COLUMNS][2];

static void check(fftarena_status status) {
  if (status != FFTARENA_SUCCESS) {
    fprintf(stderr, "fftarena: %s\n", fftarena_last_error());
    exit(1);
  }
}

static void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(1);
  }
}

int main(void) {
  const int64_t shape[] = {BATCH, ROWS, COLUMNS};
  const fftarena_fft_problem problem = {.struct_size = sizeof problem,
                                        .backend = FFTARENA_CUDA,
                                        .precision = FFTARENA_F32,
                                        .sign = -1,
                                        .in_place = 1,
                                        .dimensions = 3,
                                        .rank = 2,
                                        .shape = shape};
  fftarena_plan* plan = NULL;
  check(fftarena_fft_plan(&problem, NULL, NULL, &plan));

  /* Member b has the frequency (b, 5). */
  for (int i = 0; i < BATCH * ROWS * COLUMNS; ++i) {
    const int b = i / COLUMNS / ROWS, y = i / COLUMNS % ROWS, x = i % COLUMNS;
    const double angle = 2 * acos(-1.0) * (1.0 * b * y / ROWS + 5.0 * x / COLUMNS);
    values[b][y][x][0] = (float)cos(angle);
    values[b][y][x][1] = (float)sin(angle);
  }

  void* data = NULL;
  cudaStream_t stream = NULL;
  check_cuda(cudaMalloc(&data, sizeof values));
  check_cuda(cudaStreamCreate(&stream));
  check_cuda(cudaMemcpyAsync(data, values, sizeof values, cudaMemcpyHostToDevice, stream));
  check(fftarena_fft_execute(plan, data, data, stream));
  check_cuda(cudaMemcpyAsync(values, data, sizeof values, cudaMemcpyDeviceToHost, stream));
  check(fftarena_plan_wait(plan, stream));
  fftarena_plan_destroy(plan);
  check_cuda(cudaStreamDestroy(stream));
  check_cuda(cudaFree(data));

  double squares = 0;
  for (int i = 0; i < BATCH * ROWS * COLUMNS; ++i) {
    const int b = i / COLUMNS / ROWS, y = i / COLUMNS % ROWS, x = i % COLUMNS;
    const double expected = y == b && x == 5 ? ROWS * COLUMNS : 0;
    squares += pow(values[b][y][x][0] - expected, 2) + pow(values[b][y][x][1], 2);
  }
  const double error = sqrt(squares / BATCH) / (ROWS * COLUMNS);
  printf("relative error %.1e\n", error);
  return error < 1e-6 ? 0 : 1;
}
