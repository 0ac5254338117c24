// The last steps of a Trial, whose findings are observations.

#include "harness/worker/python.hpp"
#include "harness/worker/read_watch.hpp"
#include "harness/worker/trial.hpp"

namespace fftarena {
namespace {

constexpr const char* stray_read_probe = "read_out_of_bounds";

}  // namespace

/// The first fresh input may need a new reference, which only a timed run has computed already.
Turn::Data Trial::probing_data() const {
  return run_.timed ? Turn::Data::fresh : Turn::Data::second;
}

void Trial::look_for_leak() {
  executor_->set_occasion("executing", "in a repeated execution, ");
  const auto execute = [&] { executor_->execute({probing_data()}, watching_for_leaks()); };
  if (const auto leak = run_.probe ? leaks_.find_leak(execute) : std::nullopt) {
    record_.observations["leak"] = {"leaks", leak, true};
  }
}

void Trial::look_for_stray_read() {
  WatchAllowance& allowance = WatchAllowance::of(setting_.task.suite + ' ' + entry_.label);
  const bool is_affordable =
      allowance.has_time() && samples_["first"].front() < Sampler::slow_seconds;
  if (!run_.probe || !rig_->can_watch_reads() || executor_->tally().wrong > 0 ||
      !(run_.strict || is_affordable)) {
    return;
  }
  const Stopwatch watch;
  executor_->set_occasion("executing with its inputs' guards closed", "in a repeated execution, ");
  const Turn turn{probing_data(), Turn::Mode::watching_reads};
  messenger_.send("probe", {{"name", stray_read_probe}, {"flaw", true}});
  std::optional<Finding> finding;
  try {
    finding = executor_->try_out(turn, {}).finding;
    // A system call fails on protected memory, so the watch itself causes a fault that repeats.
    if (finding->verdict.fault && executor_->try_out(turn, {}).finding.verdict.fault) {
      finding.reset();
    }
  } catch (const WrongResult&) {
    throw;
  } catch (const std::runtime_error&) {
    finding.reset();
  }
  messenger_.send("probe", {{"name", nullptr}});
  allowance.charge(watch.seconds(), rig_->stray_read().has_value());
  record_.reads_watched = finding.has_value();
  if (const auto read = rig_->stray_read()) {
    record_.observations[stray_read_probe] = {"reads out of bounds", read, true};
  }
  if (finding) {
    executor_->count(*finding);
  } else {
    executor_->execute({probing_data()});
  }
}

void Trial::try_probe() {
  const std::string name = rig_->probe();
  messenger_.send("probe", {{"name", name}});
  try {
    executor_->set_occasion("executing on a probe", "");
    executor_->try_out({Turn::Data::probe}, {});
    messenger_.announce("being observed", false);
    const Observation observation = rig_->observe();
    record_.observations[name] = {.outcome = observation.outcome, .figures = observation.figures};
  } catch (const std::exception& error) {
    record_.observations[name] = {"failed", error.what()};
  }
}

}  // namespace fftarena
