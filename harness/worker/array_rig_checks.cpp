// What ArrayRig does once an execution has ended.

#include <algorithm>
#include <thread>

#include <fftarena/phases.hpp>

#include "harness/worker/array_rig.hpp"
#include "harness/worker/python.hpp"

namespace fftarena {
namespace {

/// How long a wrong output is watched, in case a thread has yet to write it.
constexpr double timeout_seconds = 0.05;

/// A mixture's answer has errors of its own, so a right output can be this far from it.
constexpr double max_passing_share = 2;

std::optional<double> share_of_limits(const Accuracy& accuracy) {
  std::optional<double> share;
  for (const auto& [error, limit] :
       {std::pair(accuracy.l2, accuracy.l2_limit), std::pair(accuracy.max, accuracy.max_limit)}) {
    if (error && limit) {
      share = std::max(share.value_or(0), *error / *limit);
    }
  }
  return share;
}

}  // namespace

void ArrayRig::fetch(bool (*selects)(Use), Part part) {
  for_each(selects, [&](int array) { arrays_->download(array, part); });
  wait_for(arrays_->device());
  // Without arithmetic, the first download is the earliest look at a device's outputs.
  if (!snapshot_.is_taken() && part != Part::guards) {
    snapshot_.take_on_host(*arrays_);
  }
}

std::optional<std::string> ArrayRig::stray_write() {
  fetch(is_any, Part::guards);
  auto fault = arrays_->stray_write();
  if (fault) {
    arrays_->knowledge() = {};
  }
  return fault;
}

double ArrayRig::compare_with_mixture() {
  if (!mixer_.is_on_device()) {
    fetch(is_input_or_output, Part::array);
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the turn is a mixture's
  return mixer_.share_of_tolerance(*input_.mixture, *arrays_, variant_, !traits_.destroys_input);
}

Finding ArrayRig::check_mixture() {
  const double share = compare_with_mixture();
  if (share > passing_share_) {
    messenger_.announce("being judged", false);
    vector_ = vector_of(input_);
    const double share_now = compare_with_mixture();
    Finding finding = check_vector({});
    finding.is_late = share_now <= passing_share_ && share_now < share / 2;
    if (!finding.verdict.fault && share < max_passing_share) {
      passing_share_ = std::min(1.25 * share, max_passing_share);
    }
    return finding;
  }
  Finding finding{.verdict = {}, .share = share};
  if (is_whole() && !traits_.finish_phase.empty()) {
    fetch(is_any, Part::array);
    finding.verdict.fault = workload_.finish_fault(arrays_->all_on_host());
  }
  if (turn_.mode != Turn::Mode::sample) {
    finding.verdict.add_stray_write(stray_write());
  }
  return finding;
}

bool ArrayRig::finish_apart() {
  const auto digest = [&] {
    fetch(is_output, Part::array);
    std::uint64_t sum = 0;
    for_each(is_output, [&](int array) { sum = 3 * sum + arrays_->host(array).digest(); });
    return sum;
  };
  const std::uint64_t before = digest();
  messenger_.announce("executing", true);
  {
    const TraceRange range(traits_.finish_phase.c_str());
    plan_->finish();
    deliver_python_results();
    wait_for(context_.device);
  }
  messenger_.announce("being judged", false);
  return digest() == before;
}

Finding ArrayRig::check_vector(const std::function<void()>& on_fetched) {
  const bool is_kept = is_whole() || traits_.finish_phase.empty() || finish_apart();
  fetch(is_any, Part::all);
  if (on_fetched) {
    on_fetched();
  }
  Verdict verdict = vector_->judge(arrays_->all_on_host(), variant_);
  if (!is_kept) {
    snapshot_.forget();
    verdict.fault =
        "its outputs changed while it finished, which the finishing did, or a thread or a stream "
        "that was still at work";
  }
  verdict.add_stray_write(arrays_->stray_write());
  const auto share = share_of_limits(verdict.accuracy);
  return {std::move(verdict), share};
}

bool ArrayRig::is_late(bool is_faulty) {
  const Device* device = arrays_->device();
  // Another look would cost such a device a download, and tell only the cause of a fault.
  if (!is_faulty && device != nullptr && arrays_->device()->arithmetic() == nullptr) {
    return false;
  }
  for (const Stopwatch watch; !snapshot_.has_changed(*arrays_);) {
    if (!is_faulty || watch.seconds() > timeout_seconds) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

Finding ArrayRig::check(const std::function<void()>& on_fetched) {
  Finding finding = input_.mixture ? check_mixture() : check_vector(on_fetched);
  finding.is_late = finding.is_late || is_late(finding.verdict.fault.has_value());
  if (finding.is_late || finding.verdict.fault) {
    arrays_->knowledge() = {};
    return finding;
  }
  const bool may_be_term = turn_.data == Turn::Data::main || turn_.data == Turn::Data::second;
  if (may_be_term && !vector_->stores_answer() && !mixer_.holds(*vector_)) {
    mixer_.take(*vector_, *arrays_);
  }
  return finding;
}

Observation ArrayRig::observe() {
  fetch(is_any, Part::array);
  arrays_->knowledge() = {};
  return workload_.observe(arrays_->all_on_host());
}

}  // namespace fftarena
