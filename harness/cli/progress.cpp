#include "harness/cli/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <fmt/format.h>

#include <fftarena/runtime/shared_library.hpp>
#include <fftarena/table.hpp>

#include "harness/core/console.hpp"

namespace fftarena {
namespace {

constexpr const char* clear_line = "\r\x1b[K";

bool on_terminal() {
  return isatty(STDERR_FILENO) == 1 && environment_variable("TERM") != "dumb";
}

}  // namespace

Progress::Progress(bool quiet, std::size_t total, std::size_t done)
    : total_(total),
      done_(std::min(done, total)),
      quiet_(quiet),
      terminal_(!quiet && on_terminal()) {}

Progress::~Progress() {
  if (terminal_) {
    print_to_standard_error(clear_line);
  }
}

void Progress::begin(const std::string& activity) {
  activity_ = activity;
  draw();
}

void Progress::say(const std::string& line) const {
  print_to_standard_error((terminal_ ? clear_line : "") + printable(line) + '\n');
}

void Progress::finish(const Record& record, bool is_new) {
  done_ += is_new ? 1 : 0;
  if (!quiet_ && (!terminal_ || record.is_failure())) {
    const auto seconds = record.execute();
    const std::string outcome = record.outcome_text();
    say(fmt::format("[{}] {}: {}{}{}", count(), record.key.text(),
                    outcome.substr(0, outcome.find('\n')),
                    seconds ? ", " + format_seconds(*seconds) : "",
                    record.times.unreliable ? ", unreliable" : ""));
  }
  draw();
}

std::string Progress::count() const {
  return total_ > 0 ? fmt::format("{}/{}", done_, total_) : std::to_string(done_);
}

void Progress::draw() const {
  if (!terminal_) {
    return;
  }
  constexpr std::size_t bar_width = 24;
  std::string line = fmt::format("{}  {:.0f} s  {}", count(), watch_.seconds(), activity_);
  if (total_ > 0) {
    line =
        fmt::format("[{:.<{}}] {}", std::string(bar_width * done_ / total_, '#'), bar_width, line);
  }
  winsize window{};
  const bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
  print_to_standard_error(clear_line + printable(line).substr(0, sized ? window.ws_col - 1 : 79));
}

}  // namespace fftarena
