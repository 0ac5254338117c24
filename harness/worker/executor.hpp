#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/worker/host_state.hpp"
#include "harness/worker/messenger.hpp"
#include "harness/worker/rig.hpp"

namespace fftarena {

/// Thrown once a variant is known to be wrong, and more executions would tell nothing.
struct FoundWrong {};

/// Every execution of a plan goes through here: it is loaded, run under a clock if the turn is
/// timed, and checked.
class Executor {
 public:
  using Work = std::function<void()>;

  struct Hooks {
    /// Given the loading and the execution, it runs them.
    std::function<void(const Work&)> around = {};
    /// As for `Rig::check`.
    Work on_fetched = {};
  };

  struct Execution {
    double seconds = 0;
    Numbers phases = {};
    Finding finding = {};
    /// How long the device stayed busy after the plan's stream had finished, less a margin for
    /// noise. If that is positive, `idle_seconds` is how long the same wait takes on an idle
    /// device.
    double busy_seconds = 0;
    double idle_seconds = 0;
    /// Behind a gate that held: how long the host took to queue the work.
    std::optional<double> queue_seconds = {};
    /// If so, the time is unusable: it includes an unknown part of the host's work.
    bool has_gate_timed_out = false;
    /// Only with `set_measures_waiting`: the wait for cores, and the other threads' CPU time.
    WaitWatch::Reading waiting = {};
    double other_threads_seconds = 0;
  };

  /// Of the executions that count.
  struct Tally {
    Size executions = 0;
    Size wrong = 0;
    /// Its text begins with the `opening` of `set_occasion`.
    std::optional<Verdict> first_fault;
    /// Whether that fault came every time that its input was tried, and so is no race condition.
    bool is_certain = false;
  };

  /// The references outlive it. `on_first_fault` is called while the failing input is at hand.
  Executor(const RunSettings& run, Rig& rig, Device* device, Messenger& messenger,
           Work on_first_fault);

  /// Labels the next executions. The parent quotes `activity`, such as "being timed", if one
  /// crashes. `opening`, such as "in a timed execution, ", begins the reason for a wrong answer.
  void set_occasion(std::string activity, std::string opening);
  [[nodiscard]] const std::string& opening() const { return opening_; }

  /// The harness writes a sample's input on OpenMP's threads. That suits a variant which uses the
  /// same threads, since the data is then in their caches. For any other variant the data is in the
  /// wrong caches, and the idle threads spin on cores that it needs. While this is set, the harness
  /// works on one core where it can, and ends OpenMP's threads before the clock starts.
  void set_avoids_threads(bool avoids_threads) { avoids_threads_ = avoids_threads; }

  /// Measuring costs system calls next to the clock, so it is off for a record's own samples.
  void set_measures_waiting(bool measures) { measures_waiting_ = measures; }

  /// A plan that synchronises its stream cannot be timed behind `Device::close_gate`. Once gates
  /// have timed out, the plan is timed without one, and its time includes the host's work.
  [[nodiscard]] bool is_gated() const { return is_gated_; }

  /// A fault is counted. If it may be a race, the trial goes on, to see how often it comes.
  /// Otherwise this throws FoundWrong.
  Execution execute(const Turn& turn, const Hooks& hooks);
  Execution execute(const Turn& turn) { return execute(turn, {}); }

  /// Nothing is counted until `count` is called. A probe's output is left unchecked. Late work
  /// makes `count` throw FoundWrong.
  Execution try_out(const Turn& turn, const Hooks& hooks);
  void count(const Finding& finding);

  /// After samples. Throws FoundWrong.
  void check_guards();

  /// Restores the floating-point state after a call into the variant, such as "planning".
  void restore_floats(const char* doing);

  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// The first change of the floating-point state, in a user's words.
  [[nodiscard]] const std::optional<std::string>& float_change() const { return float_change_; }

 private:
  void run(const Turn& turn, Execution& execution);
  void run_on_devices_clock(Execution& execution);
  void run_on_hosts_clock(Execution& execution);
  /// Sets `busy_seconds` and `idle_seconds`, right after the plan's stream has finished.
  void time_waits(Execution& execution);
  /// Whether the device is busy after this execution, and after each of several more like it.
  bool leaves_device_busy(const Turn& turn, const Execution& first);
  /// Finds out whether the plan now fails every input, so that the reason blames no single one.
  void see_whether_the_input_matters();
  [[noreturn]] void mark_wrong(const Accuracy& accuracy, const std::string& fault);
  void note_float_change(const std::optional<std::string>& change, const char* doing);

  const RunSettings& run_;
  Rig& rig_;
  Device* device_;
  Messenger& messenger_;
  Work on_first_fault_;
  bool on_device_;

  std::string activity_;
  std::string opening_;
  /// Whether the last turn was so short that the next one's steps need not be announced.
  bool was_quick_ = false;
  bool avoids_threads_ = false;
  bool measures_waiting_ = false;
  bool is_gated_ = true;
  /// If positive, `time_waits` lets this much time pass, and then takes the device to be idle.
  double grace_seconds_ = 0;
  int gates_held_ = 0;
  int gates_timed_out_ = 0;
  int faults_in_a_row_ = 0;
  Tally tally_;
  std::optional<std::string> float_change_;
};

}  // namespace fftarena
