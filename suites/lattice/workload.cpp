#include "suites/lattice/workload.hpp"

#include <cstring>

#include <fftarena/mirrored_buffer.hpp>

#include "suites/lattice/fresh_inputs.hpp"
#include "suites/lattice/hard_inputs.hpp"
#include "suites/lattice/part.hpp"
#include "suites/lattice/pictures.hpp"
#include "suites/lattice/waves.hpp"

namespace fftarena::lattice {
namespace {

class PlanWithCell final : public WrappedPlan<Plan> {
 public:
  using WrappedPlan::WrappedPlan;
  void set_up(const TestVector& vector) override { inner().set_cell(cell_of(vector)); }
  void finish() override { inner().finish(); }
};

class LatticeWorkload final : public ArrayWorkload {
 public:
  LatticeWorkload(const Scenario& scenario, Files files, const SuiteContext& context)
      : scenario_(scenario),
        files_(std::move(files)),
        seed_(context.seed),
        saves_all_(context.options.text("outputs") == "all"),
        saves_stl_(has_format(context, "stl")),
        saves_vti_(has_format(context, "vti")) {}

  [[nodiscard]] Numbers facts() const override {
    return {{"nodes", static_cast<double>(problem_.coarse_count())},
            {"fine_nodes", static_cast<double>(problem_.fine_count())},
            {"harmonics", problem_.harmonics()},
            {"iso", problem_.iso},
            {"band", problem_.band}};
  }

  [[nodiscard]] Refusal refusal(const VariantBase& variant,
                                const VariantContext& context) const override {
    if (problem_.band != wall && !dynamic_cast<const Variant&>(variant).capabilities().band) {
      return "it takes no band but 0.1 (the capability band)";
    }
    if (Refusal refusal = shortage(host_bytes_needed(problem_), "host", available_host_bytes())) {
      return refusal;
    }
    if (!periods_) {
      periods_ = max_periods(scenario_, files_);
    }
    if (Refusal refusal = precision_refusal(problem_, *periods_)) {
      return refusal;
    }
    if (Refusal refusal = mirror_refusal(context.device, problem_.array_bytes())) {
      return refusal;
    }
    return dynamic_cast<const Variant&>(variant).refusal(problem_, context);
  }

  void prepare() override {
    main_ = std::make_shared<Judge>(problem_, make_data(scenario_, files_, seed_, Input::main));
    second_ = std::make_shared<Judge>(problem_, make_data(scenario_, files_, seed_, Input::other));
    hard_inputs_ = make_hard_inputs(problem_, *second_, seed_);
    fresh_inputs_ = std::make_unique<FreshInputs>(problem_, *main_);
  }

  [[nodiscard]] std::vector<ArraySpec> arrays() const override { return Arrays::specs(problem_); }

  [[nodiscard]] PlanTraits traits(const VariantBase& /*variant*/,
                                  const VariantContext& context) const override {
    PlanTraits traits = resident_traits(context, problem_.array_bytes());
    // The two times add, since no grating can be summed until all waves are read. Writing the field
    // overlaps the sum, so its bytes do not count.
    traits.work = {{traits.on_device ? ceiling::device_copy : ceiling::host_copy,
                    static_cast<double>(12 * problem_.coarse_bytes())},
                   {multiply_add_ceiling(problem_.precision),
                    static_cast<double>(problem_.fine_count() * (problem_.harmonics() - 1))}};
    traits.setup_phase = phase::cell;
    traits.finish_phase = phase::finish;
    return traits;
  }

  [[nodiscard]] std::unique_ptr<SuitePlan> plan(const VariantBase& variant,
                                                const VariantContext& context,
                                                const ArrayPlaces& places) const override {
    return wrap_plan<PlanWithCell>(
        dynamic_cast<const Variant&>(variant).plan(problem_, Arrays::buffers_at(places), context));
  }

  [[nodiscard]] TrialInput main_input() const override { return input_of(main_); }
  [[nodiscard]] TrialInput second_input() const override { return input_of(second_); }
  [[nodiscard]] std::vector<HardInput> hard_inputs() const override { return hard_inputs_; }
  TrialInput fresh_input() override { return fresh_inputs_->next(); }

  [[nodiscard]] std::optional<std::string> finish_fault(HostArrays arrays) const override {
    return finishing_fault(problem_, {problem_, arrays});
  }

  [[nodiscard]] std::filesystem::path save_output(
      HostArrays buffers, const std::filesystem::path& stem) const override {
    const Arrays arrays(problem_, buffers);
    for (int name = Arrays::phases; saves_all_ && name <= Arrays::mask; ++name) {
      if (const auto which = static_cast<Arrays::Name>(name); which != Arrays::field) {
        arrays.save(which, stem.string() + "-" + Arrays::label(which) + ".npy");
      }
    }
    std::filesystem::path file = stem.string() + ".npy";
    arrays.save(Arrays::field, file);
    if (saves_all_ || saves_stl_ || saves_vti_) {
      const Part part(problem_, arrays);
      if (saves_all_) {
        part.save_graded(stem.string() + "-graded.npy");
      }
      if (saves_vti_) {
        part.save_vti(stem.string() + ".vti");
      }
      if (saves_stl_) {
        part.save_stl(Part::Solid::band, stem.string() + "-solid.stl");
        part.save_stl(Part::Solid::graded, stem.string() + "-graded.stl");
      }
    }
    return file;
  }

  Strings save_artifacts(const SuitePlan& plan, const std::filesystem::path& stem) override {
    std::filesystem::create_directories(stem.parent_path());
    if (pictures_.empty()) {
      pictures_ = save_pictures(problem_, *main_, stem);
    }
    Strings files = pictures_;
    const auto residuals = dynamic_cast<const PlanWithCell&>(plan).inner().residuals();
    if (!residuals.empty()) {
      write_npy(files["residuals"] = stem.string() + "-residuals.npy", {std::ssize(residuals)},
                Precision::f64, false, [&](Size first, Size count, std::byte* to) {
                  std::memcpy(to, residuals.data() + first, count * sizeof(double));
                });
    }
    return files;
  }

 private:
  Scenario scenario_;
  const Problem& problem_ = scenario_.problem;
  Files files_;
  std::uint64_t seed_;
  bool saves_all_;
  bool saves_stl_;
  bool saves_vti_;
  /// Cached, since finding it may read a whole file.
  mutable std::optional<double> periods_;
  std::shared_ptr<const Judge> main_;
  std::shared_ptr<const Judge> second_;
  std::vector<HardInput> hard_inputs_;
  std::unique_ptr<FreshInputs> fresh_inputs_;
  /// The pictures show the reference's answer, so all variants share them.
  Strings pictures_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(const Scenario& scenario, Files files,
                                        const SuiteContext& context) {
  return std::make_unique<LatticeWorkload>(scenario, std::move(files), context);
}

}  // namespace fftarena::lattice
