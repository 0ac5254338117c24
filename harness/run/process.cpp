#include "harness/run/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include <fftarena/phases.hpp>

#include "harness/core/system.hpp"
#include "harness/worker/protocol.hpp"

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

Process::Process(const std::vector<std::string>& command, const Strings& environment, int socket) {
  Strings merged = environment;
  merged.merge(process_environment());
  std::vector<std::string> variables;
  for (const auto& [name, value] : merged) {
    variables.push_back(std::string(name).append("=").append(value));
  }
  std::vector<std::string> arguments = command;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  if (socket >= 0) {
    posix_spawn_file_actions_adddup2(&actions, socket, worker_socket);
  }
  const int error = posix_spawnp(&id_, command.front().c_str(), &actions, nullptr,
                                 pointers(arguments).data(), pointers(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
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
    const bool late = watch.seconds() >= seconds;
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

std::string describe_ending(int status) {
  if (!WIFSIGNALED(status)) {
    return "the process exited with code " + std::to_string(WEXITSTATUS(status));
  }
  return WTERMSIG(status) == SIGKILL ? "killed, as when memory runs out"
                                     : strsignal(WTERMSIG(status));
}

}  // namespace fftarena
