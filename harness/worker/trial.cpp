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

constexpr int most_samples = 100;
constexpr int most_end_to_end_samples = 20;
/// The fewest values that a median is taken of, where they are slow to come by.
constexpr int fewest_samples = 3;
constexpr double slow_seconds = 1;
constexpr double heartbeat_seconds = 0.05;

/// Long enough for the host to queue a plan's launches before the device's clock starts.
constexpr double head_start_seconds = 100e-6;

/// The driver's count includes kernel code and whole pages, which no variant controls.
constexpr Size driver_allowance = 32 * mebibyte;
/// It also includes other processes on the device, so an excess has to show with each of several
/// new plans.
constexpr int budget_measurements = 5;

const char* span_name(Span span) {
  return span == Span::execute ? "execute" : "end_to_end";
}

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
    settle(times_.contains("plan") ? "failed" : "unsupported", refusal.what());
  } catch (const std::bad_alloc&) {
    settle("failed", "it ran out of host memory");
  } catch (const std::exception& error) {
    settle("failed", error.what());
  } catch (...) {
    settle("failed", "it threw something that is not a std::exception");
  }
}

void Trial::settle(const char* status, std::string reason) {
  status_ = status;
  reason_ = std::move(reason);
}

void Trial::synchronize() const {
  if (context_.device != nullptr) {
    context_.device->synchronize();
  }
}

void Trial::make_plan() {
  const TraceRange range("plan");
  const Stopwatch watch;
  plan_ = candidate_->plan();
  synchronize();
  times_["plan"].push_back(watch.seconds());
  if (!plan_) {
    throw std::runtime_error("it returned no plan");
  }
}

void Trial::run(Span span) {
  candidate_->enter(span);
  plan_->execute();
  candidate_->leave(span);
}

double Trial::wall_seconds(Span span) {
  synchronize();
  const Stopwatch watch;
  run(span);
  synchronize();
  return watch.seconds();
}

double Trial::sample(Span span) {
  // The time-out is for one execution, however many there are.
  if (heartbeat_.seconds() > heartbeat_seconds) {
    announce_("being timed", true);
    heartbeat_ = Stopwatch();
  }
  const TraceRange range(span_name(span));
  candidate_->restore(span);
  Device* device = context_.device;
  const bool device_clock = traits_.on_device && span == Span::execute;
  if (device_clock) {
    device->hold(head_start_seconds);
  }
  if (device != nullptr && job_.run.flush_cache) {
    device->flush_cache();
  }
  if (!device_clock) {
    return wall_seconds(span);
  }
  device->start_clock();
  run(span);
  return device->stop_clock();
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
                .timed = job_.run.timed};
    if (const Refusal refusal = workload.refusal(*variant_, context_)) {
      settle("unsupported", *refusal);
    }
  });
}

bool Trial::try_new_plan(MemoryWatch& memory, const char* occasion) {
  announce_(planning, true);
  memory.observe([&] { make_plan(); });

  announce_("getting its input", false);
  candidate_->load(Input::main);
  announce_("executing", true);
  memory.observe([&] {
    const TraceRange range("first");
    times_["first"].push_back(wall_seconds(Span::execute));
  });
  return judge(Input::main, occasion);
}

bool Trial::try_other_input(MemoryWatch& memory, const char* occasion) {
  // No wait between loading and executing, so work that ignores the stream gets stale data.
  announce_("getting its input", false);
  memory.observe_closely([&] {
    candidate_->load(Input::other);
    announce_("executing", true);
    run(Span::execute);
    synchronize();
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
    if (!job_.run.timed) {
      settle("ok", "");
    }
  });
}

void Trial::warm_up() {
  attempt([&] {
    announce_("warming up", true);
    const auto cost = [&](Span span) {
      candidate_->restore(span);
      const Stopwatch watch;
      int count = 0;
      while (count == 0 || watch.seconds() < job_.run.time_budget / 20) {
        sample(span);
        ++count;
      }
      return watch.seconds() / count;
    };
    const auto affordable = [](double budget, double each, int most) {
      const int fewest = each < slow_seconds ? rounds : fewest_samples;
      return static_cast<int>(std::clamp<double>(budget / each, fewest, most));
    };
    sample_cost_ = cost(Span::execute);
    sample_counts_[Span::execute] = affordable(job_.run.time_budget, sample_cost_, most_samples);
    if (traits_.on_device) {
      sample_counts_[Span::end_to_end] =
          affordable(job_.run.time_budget / 2, cost(Span::end_to_end), most_end_to_end_samples);
    }
  });
}

void Trial::time_round(int round) {
  attempt([&] {
    for (const auto& [which, total] : sample_counts_) {
      const Span span = which;
      announce_("being timed", true);
      // The variant before this one has had the caches and the branch predictors.
      for (const Stopwatch watch; watch.seconds() + sample_cost_ < job_.run.time_budget / 50;) {
        sample(span);
      }
      const int count = total * (round + 1) / rounds - total * round / rounds;
      const auto samples = collect_samples(count, [&] { return sample(span); });
      auto& all = times_[span_name(span)];
      all.insert(all.end(), samples.begin(), samples.end());
      if (span == Span::execute && context_.device != nullptr) {
        announce_("having its floor measured", false);
        floor_.read_link(*context_.device, count);
      }
    }
  });
}

void Trial::time_phases() {
  for (int i = 0; i < (sample_cost_ < slow_seconds ? fewest_samples : 1); ++i) {
    announce_("being timed", true);
    candidate_->restore(Span::execute);
    candidate_->enter(Span::execute);
    const Numbers phases = plan_->execute_in_phases();
    candidate_->leave(Span::execute);
    synchronize();
    if (phases.empty()) {
      return;
    }
    for (const auto& [name, seconds] : phases) {
      if (name == "plan" || name == "first" || name == "execute" || name == "end_to_end") {
        throw std::runtime_error("a phase may not be named '" + name + "'");
      }
      times_[name].push_back(seconds);
    }
  }
}

void Trial::conclude() {
  attempt([&] {
    time_phases();
    // The record's memory is that of the plan that qualified.
    MemoryWatch unrecorded(nullptr);
    if (!try_other_input(unrecorded, "after timing, ")) {
      return;
    }
    const double cost = times_["plan"].front() + times_["first"].front();
    for (int i = 1; i < fewest_samples && cost < slow_seconds; ++i) {
      drop_plan();
      if (!try_new_plan(unrecorded, "with a later plan, ")) {
        return;
      }
    }
    settle("ok", "");
  });
}

void Trial::drop_plan() {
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
  Json record = new_record(job_, entry_, status_, reason_);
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
  if (status_ == "ok" && job_.run.timed) {
    for (const auto& [name, samples] : times_) {
      record["seconds"][name] = median(samples);
    }
    if (!traits_.on_device) {
      record["seconds"]["end_to_end"] = median(times_.at("execute"));
    }
    record["samples"] = times_.at("execute");
  }
  return record;
}

}  // namespace fftarena
