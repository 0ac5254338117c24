#include "suites/fk20/workload.hpp"

#include <fftarena/byte_files.hpp>

#include "suites/fk20/base_workload.hpp"
#include "suites/fk20/judge.hpp"
#include "suites/fk20/walk.hpp"

namespace fftarena::fk20 {
namespace {

class ProvingWorkload final : public BaseWorkload {
 public:
  using BaseWorkload::BaseWorkload;

  [[nodiscard]] TrialInput main_input() const override { return input_of(main_); }
  [[nodiscard]] TrialInput second_input() const override { return input_of(second_); }
  [[nodiscard]] std::vector<HardInput> hard_inputs() const override { return hard_inputs_; }

  /// A plan has passed both inputs by now, so the right outputs for both are known.
  TrialInput fresh_input() override {
    if (!walk_) {
      fresh_ = judge_of(main_->instance());
      walk_.emplace(problem(), main_->instance(), second_->instance());
    }
    walk_->advance(fresh_->instance());
    return input_of(fresh_);
  }

  [[nodiscard]] std::filesystem::path save_output(
      HostArrays arrays, const std::filesystem::path& stem) const override {
    const GuardedBuffer& output = arrays.back();
    std::filesystem::path file = output_file(stem, problem().has_blobs() ? ".bin" : ".npy");
    if (problem().has_blobs()) {
      write_raw_bytes(file, std::span(output.data(), output.bytes()));
    } else {
      const auto points = compressed_points(problem(), output);
      write_npy_bytes(file, {problem().rows, problem().length, compressed_bytes},
                      std::as_bytes(std::span(points)));
    }
    return file;
  }

 private:
  void prepare_inputs() override {
    main_ = judge_of(make_instance(scenario(), seed(), Input::main));
    second_ = judge_of(make_instance(scenario(), seed(), Input::other));
    for (Size kind = 0; kind < hard_kinds; kind += problem().rows) {
      hard_inputs_.push_back(
          {problem().operation == Operation::stage ? "special points" : "special polynomials",
           input_of(judge_of(make_hard_instance(scenario(), seed(), kind)))});
    }
  }

  [[nodiscard]] std::shared_ptr<Judge> judge_of(Instance instance) const {
    return std::make_shared<Judge>(scenario(), seed(), std::move(instance));
  }

  std::shared_ptr<Judge> main_;
  std::shared_ptr<Judge> second_;
  std::vector<HardInput> hard_inputs_;
  std::shared_ptr<Judge> fresh_;
  std::optional<Walk> walk_;
};

}  // namespace

std::unique_ptr<Workload> make_proving_workload(Scenario scenario, std::uint64_t seed) {
  return std::make_unique<ProvingWorkload>(std::move(scenario), seed);
}

}  // namespace fftarena::fk20
