#include "harness/run/worker.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "harness/core/installation.hpp"

namespace fftarena {
namespace {

/// The referee's own steps do not count against --timeout, but a damaged worker may hang in one.
constexpr double referee_timeout = 1800;

/// Time for a worker to end by itself: a profiler writes its report then.
constexpr double exit_seconds = 30;

/// The second is the worker's. It is moved off `worker_socket`, since dup2 onto itself would leave
/// it marked to close at exec.
std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot make a socket for a worker");
  }
  const Descriptor second(ends[1]);
  return {Descriptor(ends[0]), Descriptor(fcntl(second.get(), F_DUPFD_CLOEXEC, worker_socket + 1))};
}

std::vector<std::string> worker_command(const std::string& module) {
  if (is_python_file(module)) {
    return {python_interpreter(), "-B", python_package() / "_start.py"};
  }
  return {std::filesystem::read_symlink("/proc/self/exe"), "worker"};
}

}  // namespace

Worker::Worker(const Strings& environment, double timeout, const std::string& module)
    : Worker(environment, timeout, module, socket_pair()) {}

Worker::Worker(const Strings& environment, double timeout, const std::string& module,
               std::array<Descriptor, 2> sockets)
    : timeout_(timeout),
      process_(worker_command(module), environment, sockets[1].get()),
      channel_(std::move(sockets[0])) {}

Worker::~Worker() {
  channel_ = Channel(Descriptor());
  process_.wait(exit_seconds);
}

void Worker::suspend() const {
  process_.signal(SIGSTOP);
}

void Worker::resume() const {
  process_.signal(SIGCONT);
}

std::variant<Json, Silence> Worker::receive(double& limit) {
  // Time is counted in slices, so that none passes while the whole command is suspended.
  const double slice = std::min(timeout_, 1.0);
  double stopped = 0;
  for (double waited = 0; waited < limit && stopped < timeout_;) {
    const double step = std::min(slice, limit - waited);
    auto received = channel_.receive(step);
    if (const auto* silence = std::get_if<Silence>(&received);
        silence == nullptr || *silence == Silence::closed) {
      return received;
    }
    waited += step;
    stopped = process_.is_stopped() ? stopped + step : 0;
  }
  limit = stopped < timeout_ ? limit : timeout_;
  return Silence::timed_out;
}

Json Worker::request(const Json& message, const char* activity,
                     const std::function<void(const Json&)>& listen) {
  channel_.send(message);
  std::string doing = activity;
  int entry = no_entry;
  double limit = std::max(timeout_, 60.0);
  while (true) {
    auto received = receive(limit);
    if (const Silence* silence = std::get_if<Silence>(&received)) {
      const bool hung = *silence == Silence::timed_out;
      const int ending = process_.wait(hung ? 0 : exit_seconds);
      if (hung) {
        throw WorkerLost(Status::timeout, entry,
                         fmt::format("no answer in {} s while {}", limit, doing));
      }
      throw WorkerLost(Status::crashed, entry,
                       fmt::format("{} while {}", describe_ending(ending), doing));
    }
    Json& event = std::get<Json>(received);
    if (event["event"] == "done") {
      return std::move(event);
    }
    if (event["event"] == "error") {
      const std::string cause = event["message"];
      if (event["blame"] == Blame::surroundings) {
        throw UsageError(cause);
      }
      throw WorkerLost(event["blame"] == Blame::referee ? Status::unjudged : Status::failed, entry,
                       cause);
    }
    if (event["event"] == "step") {
      doing = event["activity"];
      entry = event["entry"];
      limit = event["own"] ? timeout_ : std::max(timeout_, referee_timeout);
    }
    if (listen) {
      listen(event);
    }
  }
}

}  // namespace fftarena
