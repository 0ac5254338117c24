#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fftarena/command.hpp>
#include <fftarena/precision.hpp>
#include <fftarena/variant.hpp>

namespace fftarena {

/// How far an output is from the reference. A figure is empty where the method cannot tell.
struct Accuracy {
  std::string method = {};
  std::optional<double> l2 = {};
  std::optional<double> l2_limit = {};
  std::optional<double> max = {};
  std::optional<double> max_limit = {};
  /// The index of the worst element, in the output as it is saved.
  std::optional<std::vector<Size>> worst = {};
};

struct Verdict {
  Accuracy accuracy;
  /// What is wrong, in a user's words. Empty if the output is right.
  std::optional<std::string> fault;
  /// For the main input, these are added to the record's metrics.
  Numbers figures = {};

  /// Puts a write out of bounds first in `fault`, since it often explains wrong values too.
  void add_stray_write(const std::optional<std::string>& stray) {
    if (stray) {
      fault = fault ? *stray + "; " + *fault : *stray;
    }
  }
};

/// A Candidate is judged on two inputs. The main one is timed and saved, and is the user's if there
/// is one. A probe is an input outside the problem's contract, on which no output is wrong.
enum class Input : std::uint8_t { main, other, probe };

/// What a variant did with a probe.
struct Observation {
  /// A word or two.
  std::string outcome;
  Numbers figures = {};
};

/// Which span of work an execution covers.
enum class Span : std::uint8_t {
  execute,     ///< With the data where the variant wants it
  end_to_end,  ///< From host memory to host memory
};

/// What the harness needs to know about how a variant handles a problem.
struct CandidateTraits {
  /// Whether `Span::execute` starts and ends in device memory. If not, the two spans are the same.
  bool on_device = false;
  bool destroys_input = false;
  /// The problem's own arrays.
  Size host_bytes = 0;
  Size device_bytes = 0;
  /// The most device memory that the variant may hold, those arrays included.
  std::optional<Size> device_budget = {};
  /// The work model: the minimum of bytes or operations for each ceiling, by the ceiling's name.
  /// The record's `floor_seconds` is the sum of these amounts, each divided by its ceiling's rate.
  Numbers work = {};
};

/// One variant bound to one problem and its buffers. Candidates may share buffers, so an output
/// lasts only until the next call of another candidate.
///
/// It serves a suite that keeps its own buffers. With only two inputs, the harness cannot give such
/// a plan fresh or hard data, so prefer ArrayWorkload from <fftarena/array_workload.hpp>.
class Candidate : public Interface {
 public:
  [[nodiscard]] virtual CandidateTraits traits() const = 0;

  /// The harness owns the plan, and keeps at most one alive. Planning may overwrite the buffers.
  virtual std::unique_ptr<PlanBase> plan() = 0;

  /// Before a judged execution: writes an input, and poisons the output and the guards.
  virtual void load(Input input) = 0;
  /// Before a timed execution: brings back the main input, if it was overwritten.
  virtual void restore(Span span) = 0;

  /// Around each execution. They are inside the timed region, and move data if the span says so.
  virtual void enter(Span span) = 0;
  virtual void leave(Span span) = 0;

  /// After `load` and an execution, waits for the output and brings it to the host.
  virtual void fetch() = 0;
  /// After `fetch`: writes the output to `stem` plus an extension, and returns the file.
  virtual std::filesystem::path save_output(const std::filesystem::path& stem) = 0;
  /// After `fetch`: writes files for the suite's figures, and returns them by name.
  virtual Strings save_artifacts(const std::filesystem::path& /*stem*/) { return {}; }
  /// After `fetch`. It may overwrite the buffers.
  virtual Verdict judge(Input input) = 0;

  /// The name of the problem's probe, if it has one. A plan that has passed executes on it last.
  [[nodiscard]] virtual std::string probe() const { return {}; }
  /// After `fetch`, for the probe.
  virtual Observation observe() { return {}; }
};

/// One problem with its inputs and reference answers, which all variants share.
class Workload : public Interface {
 public:
  /// Figures for the report, such as the number of points.
  [[nodiscard]] virtual Numbers facts() const = 0;
  [[nodiscard]] virtual Refusal refusal(const VariantBase& variant,
                                        const VariantContext& context) const = 0;
  /// Whether the variant claims that its library cannot do these sizes. An audit of sizes checks
  /// the claim by planning anyway.
  [[nodiscard]] virtual Refusal size_refusal(const VariantBase& /*variant*/,
                                             const VariantContext& /*context*/) const {
    return std::nullopt;
  }
  /// Whether the sizes are the only reason that a library could have to refuse the problem. Only
  /// such problems are audited.
  [[nodiscard]] virtual bool is_plain() const { return false; }
  /// Computes the references. Called once, before `bind`, unless every variant refuses.
  virtual void prepare() = 0;
  virtual std::unique_ptr<Candidate> bind(const VariantBase& variant,
                                          const VariantContext& context) = 0;
};

/// What the user gave a suite besides the case.
struct SuiteContext {
  /// Files by input name.
  Strings inputs = {};
  Settings options = {};
  std::uint64_t seed = 0;
};

/// A problem, checked and ready to schedule.
struct Case {
  /// The canonical spelling.
  std::string key;
  Precision precision = Precision::f32;
  /// A lower bound on the host memory that the arrays and the judge need.
  Size host_bytes = 0;
  /// If not empty, `Suite::workload` gets this text in place of the key. It is for a case that says
  /// more than its key does about how files are read and written.
  std::string spelling = {};
  /// What looks like a mistake in the user's input. A run prints each once, and goes on.
  std::vector<std::string> warnings = {};
};

/// Many cases written as one. Each is made when it is needed, so a long sweep takes no memory.
struct Sweep {
  Size count = 0;
  /// The text of a case, for `Suite::resolve`.
  std::function<std::string(Size index)> at;
};

struct PresetEntry {
  std::string case_text;
  /// Empty for all of the suite's.
  std::vector<Precision> precisions = {};
  /// As for `--variant`. Empty for all.
  std::string variants = {};
  /// If positive, it takes the place of `--threads`.
  int threads = 0;
};

/// The functions that list the cases of a suite's four presets.
struct Presets {
  using Make = std::vector<PresetEntry> (*)();
  Make quick;
  Make ci;
  Make headline;
  Make full;

  [[nodiscard]] std::vector<PresetEntry> named(const std::string& name) const {
    const std::map<std::string, Make> all{
        {"quick", quick}, {"ci", ci}, {"headline", headline}, {"full", full}};
    return all.at(name)();
  }
};

struct SuiteInfo {
  std::string name;
  std::string description;
  /// The first is what `--input FILE` means.
  std::vector<std::string> input_names = {};
  std::vector<Setting> options = {};
  /// For `--help`: how a case is written, and some cases with what they mean.
  std::string notation = {};
  std::vector<std::pair<std::string, std::string>> examples = {};
  /// The phases that a run's table shows beside `execute`.
  std::vector<std::string> table_phases = {};
  /// If not, `resolve` is never asked for f16 or bf16.
  bool has_half_precision = false;
};

/// One kind of problem.
class Suite : public Interface {
 public:
  [[nodiscard]] virtual SuiteInfo info() const = 0;
  [[nodiscard]] virtual Strings libraries() const = 0;

  /// `name` is quick, ci, headline or full.
  [[nodiscard]] virtual std::vector<PresetEntry> preset(const std::string& name) const = 0;

  /// The cases that `text` stands for; empty if it is a single case. Throws UsageError.
  [[nodiscard]] virtual std::optional<Sweep> sweep(const std::string& /*text*/) const {
    return std::nullopt;
  }

  /// Parses and checks a case, and the input files against it, before anything runs. `text` is
  /// empty when only files were given, and `precisions` when the user chose none. Throws
  /// UsageError.
  [[nodiscard]] virtual std::vector<Case> resolve(const std::string& text,
                                                  const std::vector<Precision>& precisions,
                                                  const SuiteContext& context) const = 0;

  /// In a worker, for a case that `resolve` gave.
  [[nodiscard]] virtual std::unique_ptr<Workload> workload(const std::string& key,
                                                           Precision precision,
                                                           const SuiteContext& context) const = 0;

  [[nodiscard]] virtual std::vector<Command> commands() const { return {}; }
};

}  // namespace fftarena
