#include "harness/core/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include <fftarena/table.hpp>

#include "harness/core/system.hpp"

namespace fftarena {
namespace {

bool is_output_reserved = false;
int output_error = 0;

}  // namespace

void prepare_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", O_RDWR);  // It gets the lowest number that is free.
    }
  }
  std::signal(SIGPIPE, SIG_IGN);
}

void reserve_standard_output() {
  is_output_reserved = true;
}

void write_to_standard_output(std::string_view text) {
  if (output_error == 0) {
    output_error = write_all(STDOUT_FILENO, text);
  }
}

void print(std::string_view text) {
  (is_output_reserved ? print_to_standard_error : write_to_standard_output)(text);
}

void print_to_standard_error(std::string_view text) {
  write_all(STDERR_FILENO, text);
}

void complain(const std::string& message) {
  print_to_standard_error("fftarena: " + printable(message) + '\n');
}

std::optional<std::string> standard_output_failure() {
  if (output_error == 0 || output_error == EPIPE) {
    return std::nullopt;
  }
  return std::string("cannot write to standard output: ") + std::strerror(output_error);
}

}  // namespace fftarena
