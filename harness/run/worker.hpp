#pragma once

#include <array>
#include <functional>
#include <string>

#include "harness/core/process.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// A worker did not finish a request, and is of no more use.
struct WorkerLost : std::runtime_error {
  WorkerLost(Status how, int whose, const std::string& reason)
      : std::runtime_error(reason), status(how), entry(whose) {}

  /// Crashed, timeout or failed; or unjudged, if the worker reported a Trouble.
  Status status;
  /// The entry that was running, or `no_entry`.
  int entry;
};

/// The parent's handle to a worker process.
class Worker {
 public:
  /// `timeout` is the limit for each step in which a variant's code runs. If `module` is a Python
  /// file, the worker is a Python process.
  Worker(const Strings& environment, double timeout, const std::string& module = "");
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Sends a request, passes its events to `listen`, and returns the `done` event. Throws
  /// WorkerLost, or UsageError for a fault that ends the run.
  Json request(const Json& message, const char* activity,
               const std::function<void(const Json&)>& listen = {});

  /// Stops the process between requests. Its idle threads may otherwise spin, and take a core from
  /// whatever is timed next.
  void suspend() const;
  void resume() const;

 private:
  /// As `Channel::receive`. A worker that is stopped gets `timeout_`, whatever it was doing.
  std::variant<Json, Silence> receive(double& limit);

  Worker(const Strings& environment, double timeout, const std::string& module,
         std::array<Descriptor, 2> sockets);

  double timeout_;
  Process process_;
  Channel channel_;
};

}  // namespace fftarena
