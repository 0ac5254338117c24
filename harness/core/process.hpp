#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include <fftarena/interface.hpp>

namespace fftarena {

inline constexpr int passed_descriptor = 3;

/// A child process, started with no shell. Its standard output goes to standard error, which keeps
/// ours clean. It is killed if it still runs when this object goes, or this process.
class Process {
 public:
  /// `environment` adds to ours. `descriptor`, if any, becomes the child's `passed_descriptor`. It
  /// must be another number, or it would be closed on exec.
  Process(const std::vector<std::string>& command, const Strings& environment, int descriptor = -1);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits, and returns the child's status as waitpid gives it. With a finite limit, the child is
  /// killed if it has not ended in time, or is stopped.
  int wait(double seconds);

  void signal(int number) const;
  /// By a signal, as from `kill -STOP`.
  [[nodiscard]] bool is_stopped() const;

 private:
  pid_t id_ = 0;
  int status_ = 0;
};

/// A wait status in words, such as "Segmentation fault".
std::string describe_ending(int status);

}  // namespace fftarena
