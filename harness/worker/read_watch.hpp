#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/guarded_buffer.hpp>
#include <fftarena/phases.hpp>

namespace fftarena {

struct WatchedArray {
  const GuardedBuffer* buffer;
  /// What a user calls it.
  std::string name;
  /// An access to a page that the array shares with a guard takes some microseconds. After this
  /// many, that page is left open.
  int max_steps;
};

/// Watching takes longer than all else in a small case, and would slow a sweep down many times. So
/// each variant of a worker gets only a share of that worker's time for it.
class WatchAllowance {
 public:
  static WatchAllowance& of(const std::string& variant);

  [[nodiscard]] bool has_time() const;
  /// A variant that has once read out of bounds is always watched.
  void charge(double seconds, bool has_strayed);

 private:
  Stopwatch age_;
  double spent_ = 0;
  bool has_strayed_ = false;
};

/// Runs `work` with the arrays' guards made inaccessible, and describes the first access that
/// starts in one. That access and all others are carried out as usual.
std::optional<std::string> first_stray_read(const std::vector<WatchedArray>& arrays,
                                            const std::function<void()>& work);

}  // namespace fftarena
