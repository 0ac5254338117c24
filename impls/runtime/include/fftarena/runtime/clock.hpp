#pragma once

#include <cstdint>

#include <fftarena/runtime/interface.hpp>

namespace fftarena {

/// Wall-clock time since construction. It keeps <chrono>, which doubles the time that a small file
/// takes to compile, out of the headers.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return 1e-9 * static_cast<double>(now() - start_); }

 private:
  /// In nanoseconds.
  static std::int64_t now();

  std::int64_t start_ = now();
};

/// An NVTX range for as long as it lives. It does nothing in a build without CUDA.
class TraceRange {
 public:
  explicit TraceRange(const char* name);
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
  ~TraceRange();
};

/// Runs `work` inside a trace range and, unless `phases` is null, adds its time to a phase.
template <class Work>
void host_phase(Numbers* phases, const char* name, Work&& work) {
  const TraceRange range(name);
  const Stopwatch watch;
  work();
  if (phases != nullptr) {
    (*phases)[name] += watch.seconds();
  }
}

}  // namespace fftarena
