#pragma once

// The parent and a worker exchange JSON objects. The parent sends one request, and the worker
// answers with events, of which `done` or `error` is the last.
//
//   request    carries               events
//   describe   module                done {the members of ModuleContents}
//   load       module, name, files   likewise, with the variant from the module's loader
//   ceilings   task                  done {ceilings}
//   task       task                  step {entry, activity, own}, probe {entry, name, flaw},
//                                    fault {entry, record} and record {entry, record},
//                                    then done {resident_bytes}
//   enter      task, of one entry    as for task, then done {traits}
//   leg        shape                 likewise, then done {leg}
//   leave                            likewise, then done {disturbance}, the device's
//
// `step` names the entry that runs next, so that the parent knows which one crashed or hung. `own`
// is true while the variant's code runs, and false while the harness's does. `probe` says that the
// entry has passed, and now gets an input outside its contract, until a `probe` with no name.
// `fault` carries the record to store if the worker dies before it sends `record`. The last three
// requests make up one restart of a race, in which an entry gets a record only if it fails.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <fftarena/settings.hpp>

#include "harness/core/process.hpp"
#include "harness/results/record_file.hpp"

namespace fftarena {

/// The worker's end of the socket.
inline constexpr int worker_socket = passed_descriptor;

/// The `entry` of a step that concerns no variant.
inline constexpr int no_entry = -1;

/// The `activity` of the step from which on a variant counts as having run in its worker.
inline constexpr const char* planning = "planning";

/// A failure of the machine, such as a full disk. It ends the run, and no variant is blamed.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The harness cannot judge an entry now, for lack of memory, say. The entry gets no record.
class Trouble : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs a part of the referee's own work, whose failure is no fault of the variant.
template <class Work>
auto as_referee(const char* task, const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw Trouble(std::string("cannot ") + task + ": " + error.what());
  }
}

/// The cause of an error: `referee` for a Trouble, `surroundings` for a RunError, else `variant`.
enum class Blame : std::uint8_t { variant, referee, surroundings };

inline Json error_event(const std::string& message, Blame blame) {
  return {{"event", "error"}, {"message", Json::parse(to_text(message))}, {"blame", blame}};
}

/// A device, as a worker describes it. `reason` says why it is unavailable; else it is empty.
struct KnownDevice {
  std::string name;
  std::string module;
  Strings details = {};
  std::string reason = {};
};

/// Likewise, a variant. The parent adds the members after `reason`.
struct KnownVariant {
  std::string suite;
  std::string name;
  std::string module;
  std::string description = {};
  std::string role = {};
  std::string device = {};
  std::vector<Setting> settings = {};
  Strings environment = {};
  Strings libraries = {};
  std::string vector_instructions = {};
  std::string reason = {};
  /// Whether it is unavailable because a library that the user named cannot be used.
  bool is_misconfigured = false;
  bool from_user = false;
  /// If its module's loader made it: that module's option, and any files that the user gave.
  std::string option = {};
  std::vector<std::string> files = {};
  /// If it comes from one of several builds of a plug-in: what follows the @ in its name.
  std::string build = {};
};

struct ModuleContents {
  bool has_suites = false;
  std::vector<KnownDevice> devices = {};
  std::vector<KnownVariant> variants = {};
  /// The module, and the libraries that loading it has loaded.
  std::vector<std::string> files = {};
};

/// A variant with its settings.
struct Entry {
  std::string name;
  /// The record's `variant`: the name, and the settings that differ from the defaults.
  std::string label;
  std::string role;
  std::string module;
  std::string device;
  std::string device_module;
  Strings settings;
  Strings environment;
  /// For a variant that the user made from library files: the option, and the files.
  std::string option;
  std::vector<std::string> files;
  /// For one of several builds of a plug-in, whose `name` ends in @BUILD.
  std::string build;
};

/// What is the same for every task of a run.
struct RunSettings {
  bool timed = false;
  bool save_output = false;
  bool flush_cache = true;
  bool probe = true;
  bool strict = false;
  /// Of a race, whose first trial has saved the outputs.
  bool is_restart = false;
  /// If positive, there is one plan only, and the variant is asked to make it in this many seconds.
  double planning_budget = 0;
  /// More executions on fresh data, and if positive, the seconds after which they end early.
  Size executions = 0;
  double executions_budget = 0;
  int threads = 1;
  /// Whether that count is a preset's, and not the run's.
  bool has_preset_threads = false;
  std::uint64_t seed = 0;
  double time_budget = 0;
  std::string folder = {};
  /// By name: the user's files, and the copies that were made of them when the run began.
  Strings inputs;
  Strings input_copies = {};
  Strings suite_options;
  /// By device, and under "host".
  std::map<std::string, Numbers> ceilings = {};

  [[nodiscard]] const Strings& inputs_to_read() const {
    return input_copies.empty() ? inputs : input_copies;
  }
};

/// What a worker is asked to do: take some variants through one case, in one precision.
struct CaseTask {
  std::string suite;
  std::string suite_module;
  std::string key = {};
  /// The key, or the case's `Case::spelling` if it has one.
  std::string spelling = {};
  std::string precision = {};
  /// Whether to test the variants' size checks against what their libraries really do.
  bool audit = false;
  bool is_from_preset = false;
  std::vector<Entry> entries;
  RunSettings run;
};

/// What the warm-up has measured about one build in a race.
struct BuildTraits {
  /// Whether the host's work is done on other threads too.
  bool has_threads = false;
  /// Whether all of the work is done on the calling thread, and none on a device.
  bool is_serial = false;
  bool is_timed_by_device = false;
  /// The minimum seconds for one sample, including its input and its check.
  double sample_cost = 0;
};

/// A race times the two builds in pairs of legs, a leg being a few samples of one build. Both get
/// the same shape, since each of these settings changes a time a little.
struct LegShape {
  int warm_ups = 0;
  int samples = 1;
  /// Whether to measure, around each sample, how long the threads waited for a core.
  bool measures_waiting = false;
  /// The core to pin the worker to, or -1.
  int core = -1;
};

struct Leg {
  /// The samples' median, of the undisturbed ones if there are any.
  double seconds = 0;
  /// Whether every sample was disturbed. Only one thread's waiting can be subtracted from a time.
  bool is_disturbed = false;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildTraits, has_threads, is_serial, is_timed_by_device,
                                   sample_cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LegShape, warm_ups, samples, measures_waiting, core)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Leg, seconds, is_disturbed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, name, default_value, description, choices, maximum,
                                   environment_variable, takes_fractions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownDevice, name, module, details, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownVariant, suite, name, module, description, role, device,
                                   settings, environment, libraries, vector_instructions, reason,
                                   is_misconfigured)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModuleContents, has_suites, devices, variants, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entry, name, label, role, module, device, device_module,
                                   settings, environment, option, files, build)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSettings, timed, save_output, flush_cache, probe, strict,
                                   is_restart, planning_budget, executions, executions_budget,
                                   threads, has_preset_threads, seed, time_budget, folder, inputs,
                                   input_copies, suite_options, ceilings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseTask, suite, suite_module, key, spelling, precision, audit,
                                   entries, run)

/// Before version 3.12 the macros above serve nlohmann::json alone, so conversions go through it.
template <class Type>
Json encode(const Type& value) {
  return Json(nlohmann::json(value));
}

template <class Type>
Type decode(const Json& value) {
  return nlohmann::json(value).get<Type>();
}

/// An entry's record, before anything is known but its outcome.
inline Record new_record(const CaseTask& task, const Entry& entry, const Outcome& outcome) {
  Record record;
  record.key = {task.suite, task.key, task.precision, entry.label};
  record.role = entry.role;
  record.threads = task.run.has_preset_threads ? task.run.threads : 0;
  record.set_outcome(outcome);
  return record;
}

/// The record of a `record` or `fault` event, which carries it as a line of results.jsonl.
inline Record record_in(const Json& event) {
  return read_record(Json::parse(event.at("record").get<std::string>()));
}

}  // namespace fftarena
