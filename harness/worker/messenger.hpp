#pragma once

#include <string>
#include <string_view>

#include <fftarena/phases.hpp>

#include "harness/worker/channel.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// Sends the events of a task to the parent. See protocol.hpp.
class Messenger {
 public:
  explicit Messenger(const Channel& parent) : parent_(parent) {}

  /// The entry that the next events concern.
  void turn_to(int entry) {
    if (std::exchange(entry_, entry) != entry) {
      activity_.clear();
    }
  }

  /// Says what comes next, and whether that is the variant's own code. A repetition is sent only
  /// as often as the parent needs a sign of life.
  void announce(std::string_view activity, bool own) {
    constexpr double heartbeat_seconds = 0.05;
    if (activity != activity_ || own != is_own_ || last_sent_.seconds() > heartbeat_seconds) {
      activity_ = activity;
      is_own_ = own;
      send("step", {{"activity", activity_}, {"own", own}});
      last_sent_ = Stopwatch();
    }
  }

  [[nodiscard]] bool is_variants_step() const { return is_own_; }

  void send(const char* event, Json message) const {
    message["event"] = event;
    message["entry"] = entry_;
    parent_.send(message);
  }

  /// For a process in which nothing can be trusted to work, not even freeing a plan.
  [[noreturn]] void abandon_worker(const std::string& cause) const {
    parent_.send(error_event(cause, Blame::variant));
    std::_Exit(0);
  }

 private:
  const Channel& parent_;
  int entry_ = no_entry;
  std::string activity_;
  bool is_own_ = false;
  Stopwatch last_sent_;
};

}  // namespace fftarena
