#include "harness/worker/trial.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "harness/core/installation.hpp"
#include "harness/worker/array_rig.hpp"
#include "harness/worker/candidate_rig.hpp"
#include "harness/worker/lookup.hpp"
#include "harness/worker/python.hpp"

namespace fftarena {
namespace {

using Data = Turn::Data;
using Mode = Turn::Mode;

/// The driver's count includes kernel code and whole pages, which no variant controls.
constexpr Size driver_allowance = 32 * mebibyte;
/// It also includes other processes on the device, so an excess has to show with each of several
/// new plans, and the count has to stand still between them.
constexpr int budget_measurements = 5;

/// A failure to write ends the run.
template <class Work>
void as_writer(const Work& work) {
  try {
    work();
  } catch (const std::system_error& error) {
    throw RunError(error.what());
  } catch (const UsageError& error) {
    throw RunError(error.what());
  }
}

/// The start of the names of a record's files: safe on any file system, short, and different for
/// each record. A hash stands for whatever is cut off or replaced.
std::string file_stem(const RecordKey& key) {
  constexpr std::size_t max_part = 24;
  const auto joined = [&](const std::string& case_key, const std::string& variant) {
    return fmt::format("{}-{}-{}-{}", key.suite, case_key, key.precision, variant);
  };
  const std::string name = joined(key.case_key, key.variant);
  std::string stem = joined(key.case_key.substr(0, std::min(max_part, key.case_key.find(','))),
                            key.variant.substr(0, max_part));
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return stem == name ? stem
                      : fmt::format("{}-{:012x}", stem, std::hash<std::string>{}(name) >> 16);
}

Strings relative_to(const std::filesystem::path& folder, Strings files) {
  for (auto& [name, file] : files) {
    file = std::filesystem::path(file).lexically_relative(folder).string();
  }
  return files;
}

}  // namespace

std::span<const Trial::Step> Trial::untimed_steps() {
  static constexpr std::array steps{&Trial::bind, &Trial::qualify, &Trial::try_hard_inputs,
                                    &Trial::repeat};
  return steps;
}

std::span<const Trial::Step> Trial::timed_steps() {
  static const std::vector<Step> steps = [] {
    std::vector<Step> all{&Trial::make_sampler, &Trial::warm_up};
    all.insert(all.end(), Sampler::rounds, &Trial::time_round);
    all.insert(all.end(), Sampler::rounds, &Trial::retake_disturbed_rounds);
    all.insert(all.end(), {&Trial::appraise_rounds, &Trial::time_phases, &Trial::judge_after_timing,
                           &Trial::time_later_plans});
    return all;
  }();
  return steps;
}

std::span<const Trial::Step> Trial::steps_before_legs() {
  static constexpr std::array steps{&Trial::bind, &Trial::qualify, &Trial::make_sampler,
                                    &Trial::warm_up_for_legs};
  return steps;
}

void Trial::conclude() {
  take(&Trial::look_for_leak);
  take(&Trial::look_for_stray_read);
  if (!settled()) {
    end({Status::ok});
  }
  if (record_.is_ok() && run_.probe && !rig_->probe().empty()) {
    try_probe();
  }
}

Trial::Trial(TrialSetting& setting, const Entry& entry)
    : setting_(setting),
      run_(setting.task.run),
      entry_(entry),
      messenger_(setting.messenger),
      record_(new_record(setting.task, entry, {})) {}

void Trial::take(Step step) {
  if (settled()) {
    return;
  }
  const auto fail = [&](const std::string& cause) {
    end({Status::failed, (executor_ ? executor_->opening() : "") + cause});
  };
  const auto run_short = [&](const std::string& cause) {
    if (!messenger_.is_variants_step()) {
      throw Trouble(cause);
    }
    fail(cause);
  };
  try {
    (this->*step)();
  } catch (const FoundWrong&) {
    end({Status::wrong});
  } catch (const WrongResult& error) {
    end({Status::wrong, (executor_ ? executor_->opening() : "") + error.what()});
  } catch (const RunError&) {
    throw;
  } catch (const Trouble&) {
    throw;
  } catch (const Unsupported& refusal) {
    // A refusal after an execution would hide a failure. A Python function first sees the problem
    // in its first execution.
    if (has_planned_ && (!is_python_file(entry_.module) || executor_->tally().executions > 0)) {
      fail(refusal.what());
    } else {
      end({Status::unsupported, refusal.what()});
    }
  } catch (const std::bad_alloc&) {
    run_short("it ran out of host memory");
  } catch (const std::system_error& error) {
    run_short(error.what());
  } catch (const std::exception& error) {
    fail(error.what());
  } catch (...) {
    fail("it threw something that is not a std::exception");
  }
}

void Trial::settle(const Outcome& outcome) {
  record_.set_outcome(audit_ ? audit_->review(outcome) : outcome);
}

void Trial::end(const Outcome& outcome) {
  const Executor::Tally tally = executor_ ? executor_->tally() : Executor::Tally();
  record_.executions = tally.executions;
  record_.wrong_executions = tally.is_certain ? 0 : tally.wrong;
  if (!tally.first_fault) {
    settle(outcome);
    return;
  }
  const std::string count =
      fmt::format(" ({} of {} executions were wrong)", tally.wrong, tally.executions);
  settle({Status::wrong, tally.first_fault->fault.value_or("") + (tally.is_certain ? "" : count)});
}

void Trial::note_first_fault() {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it has just been counted
  const Verdict& verdict = *executor_->tally().first_fault;
  if (!record_.error) {
    record_.metrics.merge(Numbers(verdict.figures));
  }
  if (!verdict.accuracy.method.empty()) {
    record_.error = verdict.accuracy;
  }
  if (run_.save_output) {
    as_writer([&] {
      const std::filesystem::path folder = run_.folder;
      const std::string stem = file_stem(record_.key) + "-failing";
      std::filesystem::create_directories(folder / "outputs");
      record_.failing_input = relative_to(folder, rig_->save_input(folder / "outputs" / stem));
    });
  }
  // The worker may not live to send the record.
  Record so_far = partial_record();
  so_far.set_outcome({Status::wrong, verdict.fault.value_or("")});
  messenger_.send("fault", {{"record", write_record(so_far)}});
}

void Trial::save_output() {
  if (run_.is_restart) {
    return;
  }
  const std::filesystem::path folder = run_.folder;
  const std::string stem = file_stem(record_.key);
  as_writer([&] {
    if (run_.save_output) {
      std::filesystem::create_directories(folder / "outputs");
      record_.output = rig_->save_output(folder / "outputs" / stem).lexically_relative(folder);
    }
    record_.artifacts = relative_to(folder, rig_->save_artifacts(folder / "artifacts" / stem));
  });
}

void Trial::ask() {
  messenger_.announce("loading", true);
  variant_ = &find_variant(setting_.task.suite, entry_);
  Device* device = as_referee("open the device",
                              [&] { return open_device(entry_.device, entry_.device_module); });
  context_ = {.settings = Settings(entry_.settings),
              .device = device,
              .threads = run_.threads,
              .timed = run_.timed,
              .planning_budget = run_.planning_budget};
  const Workload& workload = setting_.workload;
  const Refusal for_size = workload.size_refusal(*variant_, context_);
  const Refusal for_the_rest = workload.refusal(*variant_, context_);
  // Python code has no size check apart from its planning.
  if (setting_.task.audit && workload.is_plain() && !for_the_rest &&
      !is_python_file(entry_.module)) {
    audit_.emplace(for_size);
  } else if (const Refusal& refusal = for_size ? for_size : for_the_rest) {
    settle({Status::unsupported, *refusal});
  }
}

void Trial::bind() {
  messenger_.announce("getting its buffers", false);
  rig_ = as_referee("make the buffers", [&]() -> std::unique_ptr<Rig> {
    if (setting_.store) {
      return std::make_unique<ArrayRig>(dynamic_cast<ArrayWorkload&>(setting_.workload),
                                        *setting_.store, *variant_, context_, messenger_,
                                        run_.flush_cache);
    }
    return make_candidate_rig(setting_.workload.bind(*variant_, context_), context_.device);
  });
  traits_ = rig_->traits();
  floor_ = Floor(traits_.work, run_.ceilings, entry_.device);
  executor_ = std::make_unique<Executor>(run_, *rig_, context_.device, messenger_,
                                         [this] { note_first_fault(); });
  leaks_ = LeakWatch(context_.device);
}

Executor::Hooks Trial::watching_for_leaks() {
  return {.around = [this](const Executor::Work& work) { leaks_.observe(work); }};
}

void Trial::try_new_plan(MemoryWatch& memory, Data data, const char* opening) {
  drop_plan();
  executor_->set_occasion("executing", opening);
  messenger_.announce(planning, true);
  double plan_seconds = 0;
  memory.observe([&] {
    const TraceRange range("plan");
    plan_seconds = wall_seconds(context_.device, [&] { rig_->make_plan(); });
  });
  has_planned_ = true;
  executor_->restore_floats("planning");
  const PlanBase* plan = rig_->plan();
  if (plan == nullptr) {
    throw std::runtime_error("it returned no plan");
  }

  Executor::Hooks hooks{.around = [&](const Executor::Work& work) { memory.observe(work); }};
  const bool is_recorded = !record_.error;
  if (is_recorded) {
    hooks.on_fetched = [&] {
      record_.metrics = plan->metrics();
      save_output();
    };
  }
  const auto execution = executor_->execute({data, Mode::first}, hooks);
  if (is_recorded) {
    record_.error = record_.error.value_or(execution.finding.verdict.accuracy);
    figures_ = execution.finding.verdict.figures;
  }
  record_.metrics = plan->metrics();
  record_.metrics.insert(figures_.begin(), figures_.end());
  // Finding the plan of a moment ago in a cache says nothing of what planning costs.
  if (samples_.empty() || plan->cache_hit() != true) {
    record_.times.plan_cached = plan->cache_hit() == true;
    samples_["plan"].push_back(plan_seconds);
    samples_["first"].push_back(execution.seconds);
  }
}

void Trial::try_second_input(MemoryWatch& memory, const char* opening) {
  executor_->set_occasion("executing", opening);
  executor_->execute({Data::second}, {.around = [&](const Executor::Work& work) {
                       memory.observe_closely([&] { leaks_.observe(work); });
                     }});
}

std::optional<bool> Trial::is_within_budget(int measurement, double seconds) {
  const Size room = traits_.device_budget.value_or(INT64_MAX) - traits_.device_bytes;
  if (memory_->declared_device_bytes() > room) {
    return false;
  }
  // A first plan also loads its library's code, so any excess gets a second look.
  if (memory_->device_bytes() - (measurement == 1 ? 0 : driver_allowance) <= room) {
    return true;
  }
  messenger_.announce("having its memory measured", false);
  if (measurement > 1 && is_device_shared(*context_.device, seconds)) {
    memory_->distrust_driver();
    record_.observations["device_memory"] = {
        "not checked",
        "another process changes the device's free memory, so only what the variant allocates "
        "through the harness was held to the budget"};
    return true;
  }
  return measurement < budget_measurements ? std::nullopt : std::optional(false);
}

void Trial::qualify() {
  std::optional<bool> is_within;
  for (int measurement = 1; !is_within; ++measurement) {
    drop_plan();
    memory_ = std::make_unique<MemoryWatch>(context_.device);
    const Stopwatch watch;
    try_new_plan(*memory_, Data::main, "");
    try_second_input(*memory_, "on its second execution, ");
    is_within = is_within_budget(measurement, watch.seconds());
  }
  if (!*is_within) {
    end({Status::wrong, fmt::format("it held {} of device memory, and the budget is {}",
                                    format_bytes(traits_.device_bytes + memory_->device_bytes()),
                                    format_bytes(traits_.device_budget.value_or(0)))});
  }
}

Finding Trial::try_optional(const Turn& turn, std::string family) {
  const auto is_inaccurate = [](const Finding& found) { return found.share > 1 && !found.is_late; };
  Finding finding = executor_->try_out(turn, {}).finding;
  // A large error is only an observation here, unless the same input passes the second time.
  if (is_inaccurate(finding) && is_inaccurate(executor_->try_out(turn, {}).finding)) {
    std::ranges::replace(family, ' ', '_');
    record_.observations[family] = {
        "inaccurate", executor_->opening() + finding.verdict.fault.value_or(""), true};
    executor_->check_guards();
  } else {
    executor_->count(finding);
  }
  return finding;
}

void Trial::try_hard_inputs() {
  const auto families = rig_->hard_families();
  for (int number = 0; number < std::ssize(families); ++number) {
    const auto& [name, is_optional] = families[number];
    const std::string input = fmt::format("on the hard input '{}'", name);
    executor_->set_occasion("executing " + input, input + ", ");
    const Turn turn{.data = Data::hard, .number = number};
    const Finding finding = is_optional ? try_optional(turn, name)
                                        : executor_->execute(turn, watching_for_leaks()).finding;
    auto& share = record_.hard_inputs[name];
    share = std::max(share, finding.share);
  }
}

void Trial::repeat() {
  executor_->set_occasion("executing", "in a repeated execution, ");
  const Stopwatch watch;
  for (Size i = 0; i < run_.executions; ++i) {
    if (run_.executions_budget > 0 && watch.seconds() > run_.executions_budget) {
      return;
    }
    executor_->execute({Data::fresh, rig_->has_other_calls() ? Mode::first : Mode::untimed});
  }
}

bool Trial::wants_timing() const {
  return run_.timed && !settled() && !(audit_ && audit_->declines());
}

void Trial::make_sampler() {
  sampler_ =
      std::make_unique<Sampler>(run_, *executor_, context_.device, traits_.on_device, messenger_);
}

void Trial::warm_up_for_legs() {
  legs_ = std::make_unique<LegRunner>(*sampler_, *executor_, context_.device != nullptr);
  race_.traits = legs_->traits();
}

void Trial::end_legs() {
  if (context_.device != nullptr) {
    messenger_.announce("having its device watched", false);
    race_.disturbance = context_.device->disturbance();
  }
  executor_->check_guards();
  if (executor_->tally().first_fault) {
    end({Status::wrong});
  }
}

void Trial::time_phases() {
  samples_.merge(sampler_->finish());
  if (rig_->leaves_samples_unjudged()) {
    record_.observations["timed_outputs"] = {
        "not checked",
        "its suite's judge fails every timed execution, so only those between them count"};
  }
}

void Trial::judge_after_timing() {
  // The record's memory is that of the plan that qualified.
  MemoryWatch unrecorded(nullptr);
  try_second_input(unrecorded, "after timing, ");
}

void Trial::time_later_plans() {
  MemoryWatch unrecorded(nullptr);
  const double limit = std::clamp(2 * run_.time_budget, 0.2, Sampler::slow_seconds);
  // The first plan may have compiled kernels that later ones find, so it may take longer.
  const bool is_quick =
      rig_->plan()->cache_hit().has_value() ||
      (samples_["plan"].front() < 2 * Sampler::slow_seconds && samples_["first"].front() < limit);
  for (int i = 1; i < Sampler::min_samples && is_quick && run_.planning_budget == 0; ++i) {
    try_new_plan(unrecorded, Data::fresh, "with a later plan, ");
  }
}

void Trial::drop_plan() {
  if (rig_ && rig_->plan() != nullptr) {
    messenger_.announce("freeing its plan", true);
    rig_->drop_plan();
  }
  if (executor_) {
    executor_->restore_floats("freeing its plan");
  }
}

bool Trial::crowds_memory() const {
  if (!memory_) {
    return false;
  }
  const auto wanted = [](Size arrays, Size work) { return 2 * std::max(arrays, work); };
  const Size arrays = std::max(traits_.host_bytes, traits_.device_bytes);
  return available_host_bytes() < wanted(arrays, memory_->host_bytes()) ||
         (context_.device != nullptr &&
          context_.device->free_bytes() < wanted(arrays, memory_->device_bytes()));
}

}  // namespace fftarena
