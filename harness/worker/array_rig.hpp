#pragma once

#include <fftarena/array_workload.hpp>

#include "harness/worker/array_store.hpp"
#include "harness/worker/messenger.hpp"
#include "harness/worker/rig.hpp"
#include "harness/worker/snapshot.hpp"

namespace fftarena {

/// For a suite whose arrays the harness keeps.
class ArrayRig final : public Rig {
 public:
  /// The references outlive it. `flushes` is whether samples start from cold caches on a device.
  ArrayRig(ArrayWorkload& workload, ArrayStore& store, const VariantBase& variant,
           const VariantContext& context, Messenger& messenger, bool flushes);

  [[nodiscard]] CandidateTraits traits() const override { return traits_; }
  [[nodiscard]] std::vector<HardFamily> hard_families() const override;
  [[nodiscard]] bool has_fresh_inputs() const override { return true; }
  [[nodiscard]] bool has_other_calls() const override {
    return !traits_.setup_phase.empty() || !traits_.finish_phase.empty();
  }
  [[nodiscard]] bool can_watch_reads() const override;

  void make_plan() override;
  void drop_plan() override { plan_.reset(); }
  [[nodiscard]] PlanBase* plan() const override { return plan_.get(); }

  void choose(const Turn& turn) override;
  void load() override;
  Numbers run() override;
  void freeze() override;
  Finding check(const std::function<void()>& on_fetched) override;

  [[nodiscard]] std::string probe() const override { return workload_.probe(); }
  Observation observe() override;

  std::optional<std::string> stray_write() override;
  [[nodiscard]] std::optional<std::string> stray_read() const override { return stray_read_; }

  std::filesystem::path save_output(const std::filesystem::path& stem) override;
  Strings save_artifacts(const std::filesystem::path& stem) override;
  Strings save_input(const std::filesystem::path& stem) override;

 private:
  using Part = Arrays::Part;

  /// Calls `visit(array)` for each whose use `selects` takes.
  template <class Select, class Visit>
  void for_each(const Select& selects, const Visit& visit) const {
    for (int array = 0; array < arrays_->count(); ++array) {
      if (selects(arrays_->spec(array).use)) {
        visit(array);
      }
    }
  }

  [[nodiscard]] TrialInput input_for(const Turn& turn);
  [[nodiscard]] static std::shared_ptr<const TestVector> vector_of(const TrialInput& input);
  /// Gives the mixture's two terms to the mixer, and returns whether it had room for them.
  bool can_mix(const Mixture& mixture);
  /// The vector whose setup this turn has.
  [[nodiscard]] const TestVector& lead() const;
  /// Whether the turn's `run` also sets the plan up and finishes.
  [[nodiscard]] bool is_whole() const;
  /// Whether the turn starts and ends in host memory, though the plan's data is on a device.
  [[nodiscard]] bool includes_transfers() const;

  void load_setup(const TestVector& vector);
  void set_up(const TestVector& vector);
  /// Has the plan set up for other data, so that the timed `set_up` has work to do.
  void set_up_for_another();
  void write_arrays(const TestVector& vector, bool (*selects)(Use));
  void load_vector();
  void load_mixture();

  void execute();
  void run_whole();
  Numbers run_in_phases();
  void run_watching_reads();

  void fetch(bool (*selects)(Use), Part part);
  double compare_with_mixture();
  Finding check_mixture();
  Finding check_vector(const std::function<void()>& on_fetched);
  /// Returns whether that left the outputs as they were.
  bool finish_apart();
  bool is_late(bool is_faulty);

  ArrayWorkload& workload_;
  const VariantBase& variant_;
  const VariantContext& context_;
  Messenger& messenger_;
  bool flushes_;
  PlanTraits traits_;
  /// The same object, unless `PlanTraits::is_movable`.
  Arrays& planned_arrays_;
  Arrays& other_arrays_;
  Mixer& mixer_;
  Snapshot snapshot_;
  std::vector<HardInput> hard_inputs_;

  std::unique_ptr<SuitePlan> plan_;
  /// What the plan was last set up for.
  std::optional<const void*> plan_setup_;
  /// The share of a mixture's tolerance up to which an output passes without its own reference.
  double passing_share_ = 1;

  Turn turn_;
  Arrays* arrays_ = &planned_arrays_;
  TrialInput input_;
  /// Null for a mixture, until that needs its own reference.
  std::shared_ptr<const TestVector> vector_;
  std::optional<std::string> stray_read_;
};

}  // namespace fftarena
