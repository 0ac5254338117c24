#include "harness/worker/trial.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include <fftarena/memory.hpp>
#include <fftarena/phases.hpp>

#include "harness/worker/lookup.hpp"
#include "harness/worker/timing.hpp"

namespace fftarena {
namespace {

/// The driver's count includes kernel code and whole pages, which no variant controls.
constexpr Size driver_allowance = 32 * mebibyte;
/// It also includes other processes on the device, so an excess has to show with each of several
/// new plans.
constexpr int budget_measurements = 5;

/// Safe on any file system, readable, and different for each record.
std::string file_stem(const Job& job, const Entry& entry) {
  const std::string key =
      fmt::format("{}-{}-{}-{}", job.suite, job.key, job.precision, entry.label);
  std::string stem = key.substr(0, 150);
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return stem == key ? stem : fmt::format("{}-{:012x}", stem, std::hash<std::string>{}(key) >> 16);
}

}  // namespace

Json numbers_json(const Numbers& numbers) {
  Json object = Json::object();
  for (const auto& [name, value] : numbers) {
    const bool whole = std::abs(value) < 0x1p53 && value == std::round(value);
    object[name] = whole ? Json(static_cast<Size>(value)) : Json(value);
  }
  return object;
}

Trial::Trial(const Job& job, const Entry& entry, Announce announce)
    : job_(job), entry_(entry), announce_(std::move(announce)) {}

void Trial::attempt(const std::function<void()>& stage) {
  if (settled()) {
    return;
  }
  try {
    stage();
  } catch (const RunError&) {
    throw;
  } catch (const Unsupported& refusal) {
    // A refusal after an execution would hide a failure.
    settle(has_planned_ ? "failed" : "unsupported", refusal.what());
  } catch (const std::bad_alloc&) {
    settle("failed", "it ran out of host memory");
  } catch (const std::exception& error) {
    settle("failed", error.what());
  } catch (...) {
    settle("failed", "it threw something that is not a std::exception");
  }
}

void Trial::settle(const char* status, std::string reason) {
  outcome_ = {status, std::move(reason)};
  if (audit_) {
    outcome_ = audit_->review(outcome_);
  }
}

double Trial::make_plan() {
  const TraceRange range("plan");
  const Stopwatch watch;
  plan_ = candidate_->plan();
  wait_for(context_.device);
  const double seconds = watch.seconds();
  has_planned_ = true;
  if (!plan_) {
    throw std::runtime_error("it returned no plan");
  }
  return seconds;
}

bool Trial::judge(Input input, const char* occasion) {
  announce_("being judged", false);
  const TraceRange range("judge");
  candidate_->fetch();
  if (!accuracy_) {
    save();
  }
  const Verdict verdict = candidate_->judge(input);
  if (!accuracy_ || verdict.fault) {
    accuracy_ = verdict.accuracy;
  }
  if (verdict.fault) {
    settle("wrong", occasion + *verdict.fault);
  }
  return !verdict.fault;
}

void Trial::save() {
  const std::filesystem::path folder = job_.run.folder;
  const std::string stem = file_stem(job_, entry_);
  const auto relative = [&](const std::filesystem::path& file) {
    return file.lexically_relative(folder).string();
  };
  try {
    if (job_.run.save_output) {
      std::filesystem::create_directories(folder / "outputs");
      output_ = relative(candidate_->save_output(folder / "outputs" / stem));
    }
    for (const auto& [name, file] : candidate_->save_artifacts(folder / "artifacts" / stem)) {
      artifacts_[name] = relative(file);
    }
  } catch (const std::system_error& error) {
    throw RunError(error.what());
  }
}

void Trial::ask(const Workload& workload) {
  attempt([&] {
    announce_("loading", true);
    variant_ = &find_variant(job_.suite, entry_);
    context_ = {.settings = Settings(entry_.settings),
                .device = open_device(entry_.device, entry_.device_module),
                .threads = job_.run.threads,
                .timed = job_.run.timed,
                .planning_budget = job_.run.planning_budget};
    const Refusal for_size = workload.size_refusal(*variant_, context_);
    const Refusal for_the_rest = workload.refusal(*variant_, context_);
    if (job_.audit && workload.is_plain() && !for_the_rest) {
      audit_.emplace(for_size);
    } else if (const Refusal& refusal = for_size ? for_size : for_the_rest) {
      settle("unsupported", *refusal);
    }
  });
}

bool Trial::try_new_plan(MemoryWatch& memory, const char* occasion) {
  announce_(planning, true);
  double plan_seconds = 0;
  memory.observe([&] { plan_seconds = make_plan(); });

  announce_("getting its input", false);
  candidate_->load(Input::main);
  announce_("executing", true);
  double first_seconds = 0;
  memory.observe([&] {
    const TraceRange range("first");
    first_seconds = wall_seconds(*candidate_, *plan_, context_.device, Span::execute);
  });
  // Finding the plan of a moment ago in a cache says nothing of what planning costs.
  if (times_.empty() || plan_->cache_hit() != true) {
    plan_cached_ = plan_->cache_hit() == true;
    times_["plan"].push_back(plan_seconds);
    times_["first"].push_back(first_seconds);
  }
  metrics_ = plan_->metrics();
  return judge(Input::main, occasion);
}

bool Trial::try_other_input(MemoryWatch& memory, const char* occasion) {
  // No wait between loading and executing, so work that ignores the stream gets stale data.
  announce_("getting its input", false);
  memory.observe_closely([&] {
    candidate_->load(Input::other);
    announce_("executing", true);
    execute_once(*candidate_, *plan_, Span::execute);
    wait_for(context_.device);
  });
  metrics_ = plan_->metrics();
  return judge(Input::other, occasion);
}

void Trial::qualify(Workload& workload) {
  attempt([&] {
    announce_("getting its buffers", false);
    try {
      candidate_ = workload.bind(*variant_, context_);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(std::string("the referee could not make its buffers: ") +
                               error.what());
    }
    traits_ = candidate_->traits();
    floor_ = Floor(traits_.work, job_.run.ceilings, entry_.device);
    const Size budget = traits_.device_budget.value_or(INT64_MAX);
    const Size room = budget - traits_.device_bytes;
    for (int measurement = 1;; ++measurement) {
      drop_plan();
      MemoryWatch& memory = memory_.emplace(context_.device);
      if (!try_new_plan(memory, "") || !try_other_input(memory, "on its second execution, ")) {
        return;
      }
      const bool surely_over = memory.declared_device_bytes() > room;
      // A first plan also loads its library's code, so any excess gets a second look.
      const Size allowance = measurement == 1 ? 0 : driver_allowance;
      if (!surely_over && memory.device_bytes() - allowance <= room) {
        break;
      }
      if (surely_over || measurement == budget_measurements) {
        settle("wrong", fmt::format("it held {} of device memory, and the budget is {}",
                                    format_bytes(traits_.device_bytes + memory.device_bytes()),
                                    format_bytes(budget)));
        return;
      }
    }
    if (!job_.run.timed || (audit_ && audit_->declines())) {
      settle("ok", "");
    }
  });
}

void Trial::warm_up() {
  attempt([&] {
    sampler_ = std::make_unique<Sampler>(job_.run, *candidate_, *plan_, context_.device, announce_);
    sampler_->warm_up();
  });
}

void Trial::time_round(int round) {
  attempt([&] { sampler_->time_round(round, floor_); });
}

void Trial::conclude() {
  attempt([&] {
    times_.merge(sampler_->finish());
    host_state_ = sampler_->host_state();
    // The record's memory is that of the plan that qualified.
    MemoryWatch unrecorded(nullptr);
    if (!try_other_input(unrecorded, "after timing, ")) {
      return;
    }
    const bool quick = plan_->cache_hit().has_value() ||
                       times_["plan"].front() + times_["first"].front() < Sampler::slow_seconds;
    for (int i = 1; i < Sampler::fewest_samples && quick && job_.run.planning_budget == 0; ++i) {
      drop_plan();
      if (!try_new_plan(unrecorded, "with a later plan, ")) {
        return;
      }
    }
    settle("ok", "");
  });
}

std::string Trial::pending_probe() const {
  return outcome_.status == "ok" && job_.run.probe ? candidate_->probe() : "";
}

void Trial::try_probe() {
  Json& result = observations_[candidate_->probe()];
  try {
    announce_("getting a probe", false);
    candidate_->load(Input::probe);
    announce_("executing on a probe", true);
    wall_seconds(*candidate_, *plan_, context_.device, Span::execute);
    announce_("being observed", false);
    candidate_->fetch();
    const Observation observation = candidate_->observe();
    result["outcome"] = observation.outcome;
    result.update(numbers_json(observation.figures));
  } catch (const std::exception& error) {
    result = {{"outcome", "failed"}, {"reason", error.what()}};
  }
}

void Trial::drop_plan() {
  sampler_.reset();
  if (plan_) {
    announce_("freeing its plan", true);
    plan_.reset();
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

Json Trial::record() const {
  Json record = new_record(job_, entry_, outcome_.status, outcome_.reason);
  if (accuracy_) {
    record["error"] = {
        {"l2", or_null(accuracy_->l2)},   {"l2_limit", or_null(accuracy_->l2_limit)},
        {"max", or_null(accuracy_->max)}, {"max_limit", or_null(accuracy_->max_limit)},
        {"method", accuracy_->method},    {"worst", or_null(accuracy_->worst)}};
    record["data"] = traits_.on_device ? "device" : "host";
    record["destroys_input"] = traits_.destroys_input;
    record["floor_seconds"] = or_null(floor_.seconds());
    record["ceilings"] = floor_.rates();
  }
  if (accuracy_ && memory_) {
    record["memory"] = {{"host", traits_.host_bytes + memory_->host_bytes()},
                        {"device", traits_.device_bytes + memory_->device_bytes()},
                        {"host_work", memory_->host_bytes()},
                        {"device_work", memory_->device_bytes()}};
  }
  record["metrics"] = numbers_json(metrics_);
  record["artifacts"] = artifacts_;
  if (!output_.empty()) {
    record["output"] = output_;
  }
  if (audit_) {
    record["size_check"] = audit_->json();
  }
  if (!observations_.empty()) {
    record["observations"] = observations_;
  }
  if (outcome_.status == "ok" && job_.run.timed) {
    for (const auto& [name, samples] : times_) {
      record["seconds"][name] = median(samples);
    }
    if (!traits_.on_device) {
      record["seconds"]["end_to_end"] = median(times_.at("execute"));
    }
    record["cold"] = {{"plan", times_.at("plan").front()}, {"first", times_.at("first").front()}};
    if (plan_cached_) {
      record["plan_cached"] = true;
    }
    record["samples"] = times_.at("execute");
    for (const auto& [name, values] : host_state_) {
      record[name] = values;
    }
  }
  return record;
}

}  // namespace fftarena
