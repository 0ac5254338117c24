#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include <fftarena/interface.hpp>

namespace fftarena {

/// A child process, started with no shell. Its standard output goes to standard error, which keeps
/// ours clean. It is killed if it still runs when this object goes.
class Process {
 public:
  /// `environment` adds to ours. `socket`, if any, becomes the child's `worker_socket`.
  Process(const std::vector<std::string>& command, const Strings& environment, int socket = -1);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits, kills the child if it has not ended in time, and returns its status as waitpid gives
  /// it.
  int wait(double seconds);

 private:
  pid_t id_ = 0;
  int status_ = 0;
};

/// A wait status in words, such as "Segmentation fault".
std::string describe_ending(int status);

}  // namespace fftarena
