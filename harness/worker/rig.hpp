#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/suite.hpp>

namespace fftarena {

/// One execution that a trial asks for.
struct Turn {
  enum class Data : std::uint8_t { main, second, hard, fresh, probe };
  enum class Mode : std::uint8_t {
    /// Nothing waits between loading and executing, so work that ignores the stream gets stale
    /// data.
    untimed,
    /// By the host's clock, with the suite's calls before and after `execute`.
    first,
    /// One of many. The guards are left to `stray_write`, since reading them would cool the caches.
    sample,
    in_phases,
    /// As `first`, while reads outside the inputs are watched for.
    watching_reads,
  };

  Data data = Data::main;
  Mode mode = Mode::untimed;
  Span span = Span::execute;
  /// Which of the hard inputs.
  int number = 0;
};

struct Finding {
  Verdict verdict;
  /// The error over its limit, where the check has one.
  std::optional<double> share = {};
  /// Whether the fault is that work went on after the execution had ended.
  bool is_late = false;
};

struct HardFamily {
  std::string name;
  bool is_optional;
};

/// One variant bound to one problem and its arrays. For each turn, the functions from `choose` to
/// `check` are called in order.
class Rig : public Interface {
 public:
  [[nodiscard]] virtual CandidateTraits traits() const = 0;
  [[nodiscard]] virtual std::vector<HardFamily> hard_families() const { return {}; }
  /// If not, a fresh turn gets the main input.
  [[nodiscard]] virtual bool has_fresh_inputs() const { return false; }
  /// Whether the suite has calls before or after `execute`.
  [[nodiscard]] virtual bool has_other_calls() const { return false; }
  /// Whether it has turned out that the suite cannot judge samples.
  [[nodiscard]] virtual bool leaves_samples_unjudged() const { return false; }
  [[nodiscard]] virtual bool can_watch_reads() const { return false; }

  /// It keeps one plan at a time.
  virtual void make_plan() = 0;
  virtual void drop_plan() = 0;
  /// Null if there is none.
  [[nodiscard]] virtual PlanBase* plan() const = 0;

  /// It may compute a reference and allocate.
  virtual void choose(const Turn& turn) = 0;
  /// Writes the input, and poisons the output.
  virtual void load() = 0;
  /// What the clock covers. On a device, it may return before the work is done. In phases, it
  /// returns their seconds, and if there are none it may not have executed.
  virtual Numbers run() = 0;
  /// Takes a Snapshot of the outputs as the execution ends, or queues one right behind it.
  virtual void freeze() {}
  /// For the main input, `on_fetched` is the place to save the output.
  virtual Finding check(const std::function<void()>& on_fetched) = 0;

  /// In place of `check`, for the probe. The name is empty if the problem has none.
  [[nodiscard]] virtual std::string probe() const = 0;
  virtual Observation observe() = 0;

  /// After samples: the first write into a guard, in a user's words.
  virtual std::optional<std::string> stray_write() { return std::nullopt; }
  /// After a turn that watched reads: the first outside an input, likewise.
  [[nodiscard]] virtual std::optional<std::string> stray_read() const { return std::nullopt; }

  /// These take the start of their files' names.
  virtual std::filesystem::path save_output(const std::filesystem::path& stem) = 0;
  virtual Strings save_artifacts(const std::filesystem::path& stem) = 0;
  /// The last turn's.
  virtual Strings save_input(const std::filesystem::path& /*stem*/) { return {}; }
};

}  // namespace fftarena
