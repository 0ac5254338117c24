#pragma once

// Measurements of this process's threads, which tell a slow host from a slow variant.

#include <map>
#include <string>

#include <fftarena/phases.hpp>

namespace fftarena {

/// The seconds that this thread takes for a fixed piece of arithmetic. Results are compared by it,
/// so the piece must stay the same in every version.
double host_pace();

/// Whether this thread already has an OpenMP thread pool. Asking starts one.
bool has_thread_pool();

/// The CPU time of all threads but this one, those that have ended included.
double other_threads_seconds();

/// How long this process's threads together were ready to run and had no core. It is 0 on a kernel
/// that does not count that, and the count of a thread that has ended is lost.
class WaitWatch {
 public:
  struct Reading {
    double waited = 0;
    /// Since construction, and covering all of that waiting.
    double elapsed = 0;
    /// The CPU time of threads that have ended, whose waiting is missing.
    double gone = 0;
  };

  [[nodiscard]] Reading read() const;

 private:
  struct Seconds {
    double running = 0;
    double waiting = 0;
  };
  struct Counts {
    double process_running;
    std::map<std::string, Seconds> by_thread;
  };
  static Counts count();

  Stopwatch watch_;
  Counts before_ = count();
};

}  // namespace fftarena
