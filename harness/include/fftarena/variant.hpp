#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fftarena/device.hpp>
#include <fftarena/errors.hpp>
#include <fftarena/settings.hpp>

namespace fftarena {

enum class Role : std::uint8_t {
  peer,      ///< Someone else's library
  baseline,  ///< The textbook method, or ours on another library's arithmetic
  own,
};

/// Where a variant wants its input and output.
enum class Residence : std::uint8_t { host, pinned_host, device };

/// Why a variant will not take a problem; empty if it will.
using Refusal = std::optional<std::string>;

/// Declines what needs more memory of a `kind`, "host" or "device", than there is `room` for.
inline Refusal shortage(Size needed, const std::string& kind, Size room,
                        const std::string& state = "free") {
  if (needed <= room) {
    return std::nullopt;
  }
  return "it needs " + format_bytes(needed) + " of " + kind + " memory, and " + format_bytes(room) +
         " is " + state;
}

struct VariantInfo {
  /// Any text without a comma, a bracket, `*` or `?`, that does not begin with `!`.
  std::string name;
  std::string description = {};
  Role role = Role::own;
  /// The back end that it needs, such as "cuda". Empty for the host.
  std::string device = {};
  std::vector<Setting> settings = {};
  /// Environment variables that it needs, with the values to use where the user has set none.
  Strings environment = {};
};

/// What a variant is told besides the problem.
struct VariantContext {
  Settings settings;
  /// Null for a host variant.
  Device* device = nullptr;
  int threads = 1;
  /// False under `verify`, where a quick plan is worth more than a fast one.
  bool timed = false;
  /// If positive, the seconds after which a planner that searches should settle for what it has.
  double planning_budget = 0;
};

/// In `libraries`: the widest vector instructions that a host library was built for, such as
/// "AVX2".
inline constexpr const char* vector_instructions_key = "vector instructions";

/// What the harness knows of a variant. Each suite derives the interface that variants implement.
class VariantBase : public Interface {
 public:
  [[nodiscard]] virtual std::string suite() const = 0;
  [[nodiscard]] virtual VariantInfo info() const = 0;

  /// The versions of the libraries behind it, and any `vector_instructions_key`. Throwing makes the
  /// variant unavailable. A run warns of a UsageError, which is for a library that the user named.
  [[nodiscard]] virtual Strings libraries() const { return {}; }

  /// Peak rates that its suite's work model needs besides those in `ceiling`. Called once in a run.
  virtual Numbers measure_ceilings(Device* /*device*/) const { return {}; }
};

/// Add this to `metrics` if the plan was chosen by timing. `compare` then allows for its being
/// another plan in each run.
inline Numbers tuned_metric(bool is_tuned) {
  return is_tuned ? Numbers{{"tuned", 1}} : Numbers{};
}

/// A plan has this metric if it copies data around a simpler transform. Its time then has no rank.
inline constexpr const char* adapted_metric = "adapted";

/// What the plans of all suites share. A plan owns its resources and executes any number of times.
class PlanBase : public Interface {
 public:
  /// Work on a device must follow what is queued on `Device::stream()`, and be complete when that
  /// stream is. The call may return earlier.
  virtual void execute() = 0;

  /// Executes once and returns the seconds of each phase. It is separate from `execute` so that
  /// phase timing adds nothing to that time. A plan without phases need not execute.
  virtual Numbers execute_in_phases() { return {}; }

  [[nodiscard]] virtual Numbers metrics() const { return {}; }

  /// Whether it was found in a cache of plans; empty if its variant keeps none.
  [[nodiscard]] virtual std::optional<bool> cache_hit() const { return std::nullopt; }
};

}  // namespace fftarena
