// How a Trial's findings become its record.

#include <cmath>

#include <fmt/format.h>

#include <fftarena/table.hpp>

#include "harness/core/clock_noise.hpp"
#include "harness/core/host_load.hpp"
#include "harness/core/statistics.hpp"
#include "harness/worker/lookup.hpp"
#include "harness/worker/trial.hpp"

namespace fftarena {

Record Trial::partial_record() const {
  Record record = record_;
  record.executions = record.error ? std::optional(record.executions.value_or(0)) : std::nullopt;
  record.adapted = record.metrics.contains(adapted_metric);
  if (record.error) {
    const Numbers rates = floor_.rates();
    record.ceilings.emplace(rates.begin(), rates.end());
    record.floor_seconds = floor_.seconds();
    record.data = traits_.on_device ? "device" : "host";
    record.destroys_input = traits_.destroys_input;
    record.reads_watched = record.reads_watched.value_or(false);
  }
  for (auto& [family, share] : record.hard_inputs) {
    share = share ? std::optional(std::ceil(*share * 1000) / 1000) : std::nullopt;
  }
  if (audit_) {
    record.size_check = audit_->result();
  }
  return record;
}

void Trial::add_times(Record& record) const {
  RecordTimes& times = record.times;
  for (const auto& [name, samples] : samples_) {
    times.seconds[name] = median(samples);
  }
  times.samples = samples_.at("execute");
  times.cold = {{"plan", samples_.at("plan").front()}, {"first", samples_.at("first").front()}};
  const double execute = median(times.samples);
  if (!traits_.on_device) {
    times.seconds["end_to_end"] = execute;
  }
  if (const auto objection = floor_.objection(execute, run_.threads)) {
    times.unreliable = objection;
    times.min_seconds.reset();
  }
  if (own_waiting_) {
    record.observations["own_threads"] = {
        "wait for each other", "on an otherwise idle machine, " + waiting_text(*own_waiting_)};
  }
  if (const double queuing = times.queue_seconds.value_or(0);
      paced_by_queuing(execute, queuing) > execute) {
    record.observations["queuing"] = {
        "slower than the device",
        fmt::format("the host takes {} to queue its work, which execute leaves out",
                    format_seconds(queuing))};
  }
}

Record Trial::record() const {
  Record record = partial_record();
  if (record.error && memory_) {
    record.memory = {traits_.host_bytes + memory_->host_bytes(),
                     traits_.device_bytes + memory_->device_bytes(), memory_->host_bytes(),
                     memory_->device_bytes()};
  }
  if (executor_) {
    const auto at_loading = float_change_at_loading(entry_);
    if (const auto change = at_loading ? at_loading : executor_->float_change()) {
      record.observations["floating_point_state"] = {"changes it", change, true};
    }
  }
  if (record.is_ok() && run_.timed) {
    add_times(record);
  } else {
    record.times = {};
  }
  return record;
}

}  // namespace fftarena
