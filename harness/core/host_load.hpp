#pragma once

// What the rest of the machine does with the cores that this process may use.

#include <sched.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <fftarena/phases.hpp>

namespace fftarena {

/// All cores that the process may use, even if OMP_PROC_BIND has pinned its first thread to one.
std::vector<int> usable_cores();

cpu_set_t core_set(const std::vector<int>& cores);

/// Each figure is for the time since construction.
class LoadWatch {
 public:
  /// `root` holds proc/ and sys/.
  explicit LoadWatch(std::filesystem::path root = "/");

  /// How many cores' worth of time at most went to anything but this process, and those of its
  /// children that it has waited for. Infinite where the kernel does not tell.
  [[nodiscard]] double others() const;

  /// By how much that may be too high.
  [[nodiscard]] double others_error() const;

  /// A lower bound on the steal time of the worst core, as a share of the elapsed time.
  [[nodiscard]] double stolen() const;

  /// Whether a container's CPU quota has stopped the process.
  [[nodiscard]] bool has_met_quota() const;

  /// Whether threads that waited for a core can only have waited for each other.
  [[nodiscard]] bool is_otherwise_idle() const;

 private:
  struct CoreSeconds {
    double idle;
    double stolen;
  };

  /// By usable core.
  [[nodiscard]] std::map<int, CoreSeconds> read_cores() const;
  [[nodiscard]] Size read_quota_stops() const;

  std::filesystem::path root_;
  Size quota_stops_ = read_quota_stops();
  double own_seconds_;
  Stopwatch watch_;
  std::map<int, CoreSeconds> cores_ = read_cores();
};

/// `share` is of the elapsed time, and added up over the threads, so it may exceed 1.
std::string waiting_text(double share);

}  // namespace fftarena
