#include "harness/worker/array_rig.hpp"

#include <algorithm>

#include <fftarena/phases.hpp>

#include "harness/worker/python.hpp"
#include "harness/worker/read_watch.hpp"

namespace fftarena {
namespace {

/// How late an input arrives on a device's stream. A plan that does not wait for the stream would
/// escape the clock too, and this way its answer is wrong.
constexpr double input_delay_seconds = 2e-3;

}  // namespace

ArrayRig::ArrayRig(ArrayWorkload& workload, ArrayStore& store, const VariantBase& variant,
                   const VariantContext& context, Messenger& messenger, bool flushes)
    : workload_(workload),
      variant_(variant),
      context_(context),
      messenger_(messenger),
      flushes_(flushes),
      traits_(workload.traits(variant, context)),
      planned_arrays_(store.arrays(traits_.residence, context.device, 0)),
      other_arrays_(store.arrays(traits_.residence, context.device, traits_.is_movable ? 1 : 0)),
      mixer_(store.mixer(planned_arrays_)),
      snapshot_(store.specs(), planned_arrays_.device()),
      hard_inputs_(workload.hard_inputs()) {}

std::vector<HardFamily> ArrayRig::hard_families() const {
  std::vector<HardFamily> families;
  families.reserve(hard_inputs_.size());
  for (const HardInput& hard : hard_inputs_) {
    families.push_back({hard.family, hard.is_optional});
  }
  return families;
}

bool ArrayRig::can_watch_reads() const {
  return context_.device == nullptr || planned_arrays_.has_fences();
}

void ArrayRig::make_plan() {
  planned_arrays_.knowledge() = {};
  plan_setup_.reset();
  plan_ = workload_.plan(variant_, context_, planned_arrays_.places());
}

// Choosing

TrialInput ArrayRig::input_for(const Turn& turn) {
  switch (turn.data) {
    case Turn::Data::main:
      return workload_.main_input();
    case Turn::Data::second:
      return workload_.second_input();
    case Turn::Data::hard:
      return hard_inputs_.at(turn.number).input;
    case Turn::Data::probe:
      return workload_.probe_input();
    default:
      return workload_.fresh_input();
  }
}

std::shared_ptr<const TestVector> ArrayRig::vector_of(const TrialInput& input) {
  return as_referee("make an input and its reference", input.make);
}

bool ArrayRig::can_mix(const Mixture& mixture) {
  return std::ranges::all_of(std::array{mixture.first, mixture.second}, [&](const auto* term) {
    if (!mixer_.holds(*term) && term->stores_answer()) {
      mixer_.take(*term, *arrays_);
    }
    return mixer_.holds(*term);
  });
}

void ArrayRig::choose(const Turn& turn) {
  wait_for(context_.device);
  turn_ = turn;
  const bool is_away = turn.data == Turn::Data::second || turn.data == Turn::Data::hard;
  arrays_ = is_away ? &other_arrays_ : &planned_arrays_;
  vector_.reset();
  input_ = input_for(turn);
  if (!input_.mixture || !can_mix(*input_.mixture)) {
    input_.mixture.reset();
    vector_ = vector_of(input_);
  }
}

const TestVector& ArrayRig::lead() const {
  return input_.mixture ? *input_.mixture->first : *vector_;
}

bool ArrayRig::is_whole() const {
  return turn_.mode != Turn::Mode::untimed && turn_.mode != Turn::Mode::sample;
}

bool ArrayRig::includes_transfers() const {
  return arrays_->device() != nullptr && (turn_.span == Span::end_to_end || !traits_.on_device);
}

// Loading

void ArrayRig::write_arrays(const TestVector& vector, bool (*selects)(Use)) {
  wait_for(context_.device);
  bool has_any = false;
  for_each(selects, [&](int array) {
    vector.write(array, arrays_->host(array));
    arrays_->host(array).poison_guards();
    has_any = true;
  });
  if (Device* device = arrays_->device(); device != nullptr && has_any) {
    device->hold(input_delay_seconds);
    for_each(selects, [&](int array) { arrays_->upload(array, Part::all); });
  }
}

void ArrayRig::load_setup(const TestVector& vector) {
  if (arrays_->knowledge().setup != vector.setup()) {
    write_arrays(vector, is_setup);
    arrays_->knowledge().setup = vector.setup();
  }
}

void ArrayRig::set_up(const TestVector& vector) {
  plan_setup_ = vector.setup();
  if (!traits_.setup_phase.empty()) {
    const TraceRange range(traits_.setup_phase.c_str());
    plan_->set_up(vector);
  }
}

void ArrayRig::set_up_for_another() {
  std::vector<TrialInput> inputs{workload_.second_input()};
  std::ranges::transform(hard_inputs_, std::back_inserter(inputs), &HardInput::input);
  for (const TrialInput& input : inputs) {
    if (const auto vector = input.mixture ? nullptr : vector_of(input);
        vector && vector->setup() != lead().setup()) {
      arrays_->setting_setup_aside([&] {
        load_setup(*vector);
        messenger_.announce("executing", true);
        set_up(*vector);
      });
      return;
    }
  }
}

void ArrayRig::load_vector() {
  write_arrays(*vector_, is_input);
  for_each([](Use use) { return is_only_output(use) || is_finish_output(use); },
           [&](int array) { arrays_->poison(array, Part::all); });
}

void ArrayRig::load_mixture() {
  if (!arrays_->knowledge().has_guards) {
    for_each(is_any, [&](int array) { arrays_->poison(array, Part::guards); });
  }
  if (is_whole()) {
    for_each(is_finish_output, [&](int array) { arrays_->poison(array, Part::array); });
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the turn is a mixture's
  mixer_.mix(*input_.mixture, *arrays_);
  for_each(is_input, [&](int array) {
    if (includes_transfers() && arrays_->spec(array).is_transferred) {
      if (mixer_.is_on_device()) {
        arrays_->download(array, Part::array);
        arrays_->poison(array, Part::array);
      }
    } else if (!mixer_.is_on_device()) {
      arrays_->upload(array, Part::array);
    }
  });
  for_each(is_only_output, [&](int array) { arrays_->poison(array, Part::array); });
  if (flushes_ && traits_.residence == Residence::pinned_host) {
    // A transfer that meets lines of the referee's in the host's caches is slower.
    for_each(is_input_or_output, [&](int array) {
      evict_from_caches(arrays_->host(array).data(), arrays_->spec(array).bytes);
    });
  }
}

void ArrayRig::load() {
  snapshot_.forget();
  if (traits_.is_movable) {
    plan_->move_to(arrays_->places());
  }
  if (turn_.mode == Turn::Mode::in_phases && !traits_.setup_phase.empty()) {
    set_up_for_another();
  }
  load_setup(lead());
  // The input comes only after that, so work on it that is done too early shows as a wrong answer.
  if (!is_whole() && plan_setup_ != lead().setup()) {
    messenger_.announce("executing", true);
    set_up(lead());
  }
  if (input_.mixture) {
    load_mixture();
  } else {
    load_vector();
  }
  arrays_->knowledge().has_guards = true;
}

// Running

void ArrayRig::execute() {
  if (!includes_transfers()) {
    plan_->execute();
    return;
  }
  const auto move = [&](bool (*selects)(Use), void (Arrays::*copy)(int, Part) const) {
    for_each(selects, [&](int array) {
      if (arrays_->spec(array).is_transferred) {
        (arrays_->*copy)(array, Part::array);
      }
    });
  };
  move(is_input, &Arrays::upload);
  plan_->execute();
  deliver_python_results();
  move(is_output, &Arrays::download);
}

void ArrayRig::run_whole() {
  set_up(lead());
  execute();
  if (!traits_.finish_phase.empty()) {
    const TraceRange range(traits_.finish_phase.c_str());
    plan_->finish();
  }
}

Numbers ArrayRig::run_in_phases() {
  Device* device = context_.device;
  // By the host's clock, since a plan may wait for the device, allocate or plan there.
  const double setup_seconds = wall_seconds(device, [&] { set_up(lead()); });
  if (includes_transfers()) {
    for_each(is_input, [&](int array) { arrays_->upload(array, Part::array); });
  }
  Numbers phases = plan_->execute_in_phases();
  if (phases.empty() && has_other_calls()) {
    plan_->execute();
  }
  if (!traits_.setup_phase.empty()) {
    phases[traits_.setup_phase] = setup_seconds;
  }
  if (!traits_.finish_phase.empty()) {
    const TraceRange range(traits_.finish_phase.c_str());
    phases[traits_.finish_phase] = wall_seconds(device, [&] { plan_->finish(); });
  }
  return phases;
}

void ArrayRig::run_watching_reads() {
  Device* device = arrays_->device();
  if (device == nullptr) {
    std::vector<WatchedArray> inputs;
    for_each(
        [](Use use) { return is_input(use) || is_setup(use); },
        [&](int array) {  // Enough for a pass over a page: of bytes, as memcpy may make it, or of
                          // reals.
          const ArraySpec& spec = arrays_->spec(array);
          inputs.push_back({&arrays_->host(array), spec.name, is_input(spec.use) ? 5000 : 1100});
        });
    stray_read_ = first_stray_read(inputs, [&] { run_whole(); });
    return;
  }
  device->synchronize_all();
  arrays_->set_fences_closed(true);
  try {
    run_whole();
    device->synchronize_all();
  } catch (const std::exception& error) {
    messenger_.abandon_worker(
        std::string("it read past the end of an input; with that memory made inaccessible, ") +
        error.what());
  }
  arrays_->set_fences_closed(false);
}

Numbers ArrayRig::run() {
  if (turn_.mode == Turn::Mode::in_phases) {
    return run_in_phases();
  }
  if (turn_.mode == Turn::Mode::watching_reads) {
    run_watching_reads();
  } else if (turn_.mode == Turn::Mode::first) {
    run_whole();
  } else {
    execute();
  }
  return {};
}

void ArrayRig::freeze() {
  deliver_python_results();
  Device* device = arrays_->device();
  if (device == nullptr || (includes_transfers() && turn_.mode != Turn::Mode::in_phases)) {
    wait_for(context_.device);
    snapshot_.take_on_host(*arrays_, device != nullptr);
  } else if (device->arithmetic() != nullptr) {
    snapshot_.take_on_device(*arrays_);
  }
}

// Saving

std::filesystem::path ArrayRig::save_output(const std::filesystem::path& stem) {
  return workload_.save_output(arrays_->all_on_host(), stem);
}

Strings ArrayRig::save_artifacts(const std::filesystem::path& stem) {
  return context_.timed ? workload_.save_artifacts(*plan_, stem) : Strings();
}

Strings ArrayRig::save_input(const std::filesystem::path& stem) {
  return (vector_ ? vector_ : vector_of(input_))->save(stem);
}

}  // namespace fftarena
