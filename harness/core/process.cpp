#include "harness/core/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

#include <fftarena/phases.hpp>

#include "harness/core/host_load.hpp"
#include "harness/core/system.hpp"

namespace fftarena {
namespace {

std::vector<char*> pointers(std::vector<std::string>& strings) {
  std::vector<char*> result;
  result.reserve(strings.size() + 1);
  for (std::string& text : strings) {
    result.push_back(text.data());
  }
  result.push_back(nullptr);
  return result;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const Strings& environment,
                 int descriptor) {
  Strings merged = environment;
  merged.merge(process_environment());
  std::vector<std::string> variables;
  for (const auto& [name, value] : merged) {
    variables.push_back(std::string(name).append("=").append(value));
  }
  std::vector<std::string> arguments = command;

  const auto argument_list = pointers(arguments);
  const auto variable_list = pointers(variables);
  const cpu_set_t cores = core_set(usable_cores());
  const pid_t parent = getpid();

  // The child's end closes when it has started, and else brings the error.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw_errno("cannot start " + command.front());
  }
  const Descriptor news(ends[0]);
  Descriptor childs_end(ends[1]);
  // posix_spawn cannot tie a child's life to its parent's.
  id_ = fork();
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sched_setaffinity(0, sizeof cores, &cores);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (descriptor >= 0) {
      dup2(descriptor, passed_descriptor);
    }
    if (getppid() == parent) {
      execvpe(argument_list.front(), argument_list.data(), variable_list.data());
    }
    [[maybe_unused]] const auto written = write(childs_end.get(), &errno, sizeof errno);
    _exit(1);
  }
  int error = id_ < 0 ? errno : 0;
  id_ = std::max(id_, 0);
  childs_end = Descriptor();
  if (error != 0 || read(news.get(), &error, sizeof error) > 0) {
    wait(0);
    errno = error;
    throw_errno("cannot start " + command.front());
  }
}

Process::~Process() {
  wait(0);
}

int Process::wait(double seconds) {
  const Stopwatch watch;
  while (id_ != 0) {
    const bool late = watch.seconds() >= seconds || (std::isfinite(seconds) && is_stopped());
    if (late) {
      kill(id_, SIGKILL);
    }
    const pid_t ended = waitpid(id_, &status_, late ? 0 : WNOHANG);
    if (ended == id_ || (ended < 0 && errno != EINTR)) {
      id_ = 0;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return status_;
}

void Process::signal(int number) const {
  if (id_ != 0) {
    kill(id_, number);
  }
}

bool Process::is_stopped() const {
  siginfo_t state{};
  return id_ != 0 && waitid(P_PID, id_, &state, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
         state.si_pid == id_;
}

std::string describe_ending(int status) {
  if (!WIFSIGNALED(status)) {
    return "the process exited with code " + std::to_string(WEXITSTATUS(status));
  }
  return WTERMSIG(status) == SIGKILL ? "killed, as when memory runs out"
                                     : strsignal(WTERMSIG(status));
}

}  // namespace fftarena
