#pragma once

#include <future>

#include <fftarena/opencl.hpp>

namespace fftarena::opencl {

/// Stops a queue behind a user event. Such an event has no time limit, so a thread gives it one.
class Gate {
 public:
  Gate(cl_context context, cl_command_queue queue, double timeout_seconds);

  /// Returns false if it had timed out already. A gate that is destroyed opens too.
  bool open();

 private:
  std::future<bool> has_held_;
  /// It is destroyed first, which wakes the thread.
  std::promise<void> opening_;
};

}  // namespace fftarena::opencl
