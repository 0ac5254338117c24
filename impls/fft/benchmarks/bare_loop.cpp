// The yardstick for the harness's clock: cuFFT in a plain loop, with no harness code in it.
//
//     bare_loop LENGTH BATCH
//
// prints the seconds for one execution of the f32 case ocfLENGTH*BATCH, from the host's clock
// around many back-to-back calls.

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

template <class Status>
void check(Status status) {
  if (status != Status{}) {
    throw std::runtime_error("a CUDA call failed with status " + std::to_string(status));
  }
}

double seconds_for_one(int length, int batch) {
  std::vector<float> values(std::size_t{2} * length * batch);
  std::minstd_rand random(length);
  std::ranges::generate(values,
                        [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); });
  const std::size_t bytes = values.size() * sizeof(float);
  void* input = nullptr;
  void* output = nullptr;
  check(cudaMalloc(&input, bytes));
  check(cudaMalloc(&output, bytes));
  check(cudaMemcpy(input, values.data(), bytes, cudaMemcpyHostToDevice));
  cufftHandle plan = 0;
  check(cufftPlan1d(&plan, length, CUFFT_C2C, batch));

  constexpr int calls = 200;
  std::vector<double> rounds;
  for (int round = 0; round < 7; ++round) {
    check(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) {
      check(cufftExecC2C(plan, static_cast<cufftComplex*>(input),
                         static_cast<cufftComplex*>(output), CUFFT_FORWARD));
    }
    check(cudaDeviceSynchronize());
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    rounds.push_back(elapsed.count() / calls);
  }
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) {
      throw std::runtime_error("usage: bare_loop LENGTH BATCH");
    }
    std::printf("%.9g\n", seconds_for_one(std::stoi(argv[1]), std::stoi(argv[2])));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bare_loop: %s\n", error.what());
    return 2;
  }
}
