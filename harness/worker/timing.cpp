#include "harness/worker/timing.hpp"

#include <algorithm>
#include <exception>
#include <stdexcept>

#include <benchmark/benchmark.h>

namespace fftarena {
namespace {

class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

std::vector<double> collect_samples(int count, const std::function<double()>& sample) {
  std::vector<double> samples;
  if (count == 0) {
    return samples;
  }
  // Google Benchmark reports a skipped run as time 0, so failures travel around it.
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    samples.clear();
    while (state.KeepRunning()) {
      try {
        samples.push_back(sample());
        state.SetIterationTime(samples.back());
      } catch (...) {
        failure = std::current_exception();
        state.SkipWithError("the variant threw an exception");
      }
    }
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
  benchmark::RegisterBenchmark("sample", body)->UseManualTime()->Iterations(count)->Repetitions(1);
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "sample");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) {
    std::rethrow_exception(failure);
  }
  if (std::ssize(samples) != count) {
    throw std::runtime_error("Google Benchmark cut the timing loop short");
  }
  return samples;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

}  // namespace fftarena
