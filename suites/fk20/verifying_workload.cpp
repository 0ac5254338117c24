#include <algorithm>
#include <cstring>
#include <map>
#include <random>

#include <fmt/format.h>

#include <fftarena/byte_files.hpp>

#include "suites/fk20/base_workload.hpp"
#include "suites/fk20/flaws.hpp"
#include "suites/fk20/judge.hpp"
#include "suites/fk20/true_batch.hpp"
#include "suites/fk20/vector_file.hpp"
#include "suites/fk20/workload.hpp"

namespace fftarena::fk20 {
namespace {

using reference::fk20::G1Bytes;

/// In a batch of so many entries or fewer, each is spoiled in turn.
constexpr Size max_small_batch = 64;

std::uint32_t answer_in(const GuardedBuffer& output) {
  std::uint32_t answer = 0;
  std::memcpy(&answer, output.data(), sizeof(answer));
  return answer;
}

class BatchJudge final : public TestVector {
 public:
  /// `flaw` says why the batch must fail, and is empty if it holds.
  BatchJudge(Batch batch, std::string flaw, const char* method = "known batches")
      : batch_(std::move(batch)), flaw_(std::move(flaw)), method_(method) {}

  BatchJudge(Batch batch, const Flaw& flaw, Size entry, std::uint64_t bits)
      : BatchJudge(std::move(batch), fmt::format("{} at entry {}", flaw.name, entry)) {
    flaw.apply(batch_, entry, bits);
    is_malformed_ = flaw.is_malformed;
  }

  [[nodiscard]] const Batch& batch() const { return batch_; }

  void write(int /*array*/, GuardedBuffer& buffer) const override {
    write_parts(batch_.parts(), buffer);
  }

  [[nodiscard]] Verdict judge(HostArrays arrays, const VariantBase& /*variant*/) const override {
    Verdict verdict;
    verdict.accuracy.method = method_;
    const std::uint32_t answer = answer_in(arrays.back());
    if (!arrays.back().first_touched(0, sizeof(answer))) {
      verdict.fault = "the answer was never written";
    } else if (answer > 1) {
      verdict.fault = fmt::format("the answer is {}, not 1 or 0", answer);
    } else if (answer == 1 && !flaw_.empty()) {
      verdict.fault = "it accepted a batch with " + flaw_;
    } else if (answer == 0 && flaw_.empty()) {
      verdict.fault = "it rejected a batch that holds";
    } else {
      verdict.fault = input_change(batch_.parts(), arrays.front());
    }
    return verdict;
  }

  [[nodiscard]] Strings save(const std::filesystem::path& stem) const override {
    Strings files{{"blobs", stem.string() + ".yaml"}};
    const std::string text =
        vector_text(batch_, is_malformed_ ? std::nullopt : std::optional(flaw_.empty()));
    write_raw_bytes(files.at("blobs"), std::as_bytes(std::span(text)));
    return files;
  }

 private:
  Batch batch_;
  std::string flaw_;
  const char* method_;
  bool is_malformed_ = false;
};

/// Those of the user's batch, or else the given columns of each blob in turn.
std::vector<CellPlace> places_of(const Scenario& scenario) {
  std::vector<CellPlace> places;
  if (const auto& batch = scenario.batch) {
    std::map<G1Bytes, Size> blobs;
    for (Size k = 0; k < batch->size(); ++k) {
      const Size number = blobs.try_emplace(batch->commitments[k], blobs.size()).first->second;
      places.push_back({number, static_cast<Size>(batch->cell_indices[k])});
    }
    return places;
  }
  for (Size row = 0; row < scenario.problem.rows; ++row) {
    for (const std::uint64_t index : scenario.problem.cell_indices()) {
      places.push_back({row, static_cast<Size>(index)});
    }
  }
  return places;
}

class VerifyingWorkload final : public BaseWorkload {
 public:
  using BaseWorkload::BaseWorkload;

  [[nodiscard]] TrialInput main_input() const override { return input_of(main_); }
  [[nodiscard]] TrialInput second_input() const override { return input_of(second_); }

  [[nodiscard]] std::vector<HardInput> hard_inputs() const override {
    std::vector<HardInput> inputs;
    if (count() == 0) {
      return inputs;
    }
    inputs.push_back({"zero blobs", {[this] { return zero_blobs(); }}});
    inputs.push_back({"repeated cells", {[this] { return repeated_cells(); }}});
    inputs.push_back({"constant blobs", {[this] { return constant_blobs(); }}});
    const CounterRandom random(seed(), 2);
    const auto add_at = [&](const Flaw& flaw, Size entry) {
      const std::uint64_t bits = random.bits(2 * inputs.size() + 1);
      inputs.push_back({"false batches", {[=, this, &flaw] {
                          return std::make_shared<BatchJudge>(second_->batch(), flaw, entry, bits);
                        }}});
    };
    const auto add_anywhere = [&](const Flaw& flaw) {
      if (const Size choices = count() - flaw.entries + 1; choices > 0) {
        add_at(flaw, static_cast<Size>(random.bits(2 * inputs.size()) % choices));
      }
    };
    for (const Flaw& flaw : plain_flaws()) {
      add_at(flaw, 0);
      add_at(flaw, count() - 1);
      add_anywhere(flaw);
    }
    std::ranges::for_each(subtle_flaws(), add_anywhere);
    for (Size entry = 1; count() <= max_small_batch && entry < count() - 1; ++entry) {
      add_at(plain_flaws().at(entry % plain_flaws().size()), entry);
    }
    return inputs;
  }

  /// One of each four in a row is false. So a median is the time of a batch that holds, even for a
  /// verifier that can stop at the first wrong cell.
  TrialInput fresh_input() override {
    walk_->advance();
    const CounterRandom random(seed(), 3);
    const std::uint64_t step = steps_++;
    if (count() == 0 || random.bits(~(step / 4)) % 4 != step % 4) {
      return input_of(std::make_shared<BatchJudge>(walk_->encoded(), ""));
    }
    const Flaw& flaw = plain_flaws().at(step / 4 % plain_flaws().size());
    return input_of(std::make_shared<BatchJudge>(walk_->encoded(), flaw,
                                                 static_cast<Size>(random.bits(2 * step) % count()),
                                                 random.bits(2 * step + 1)));
  }

  [[nodiscard]] std::filesystem::path save_output(
      HostArrays arrays, const std::filesystem::path& stem) const override {
    std::filesystem::path file = output_file(stem, ".bin");
    write_raw_bytes(file, std::array{static_cast<std::byte>(answer_in(arrays.back()))});
    return file;
  }

 private:
  [[nodiscard]] Size count() const { return problem().batch_cells; }

  void prepare_inputs() override {
    const auto& powers = scenario().setup->powers;
    std::vector<CellPlace> places = places_of(scenario());
    walk_ = std::make_unique<TrueBatch>(powers, places, CounterRandom(seed(), 0));
    const auto& given = scenario().batch;
    main_ = given ? std::make_shared<BatchJudge>(
                        *given, scenario().batch_holds ? "" : "a false claim", "pairings")
                  : std::make_shared<BatchJudge>(walk_->encoded(), "");
    // The second has other columns, and its blobs' cells are mixed.
    std::ranges::shuffle(places, std::mt19937_64(seed()));
    for (CellPlace& place : places) {
      place.index = (place.index + 1) % blob::proofs;
    }
    second_ = std::make_shared<BatchJudge>(TrueBatch(powers, places, {seed(), 1}).encoded(), "");
  }

  /// Every other entry is of the zero blob, or all are if there are only two.
  [[nodiscard]] std::shared_ptr<BatchJudge> zero_blobs() const {
    Batch batch = second_->batch();
    for (Size k = 0; k < count(); k += count() > 2 ? 2 : 1) {
      make_zero(batch, k);
    }
    return std::make_shared<BatchJudge>(std::move(batch), "");
  }

  /// Every other entry is of the blob whose elements are all 1. Only its proofs are infinity.
  [[nodiscard]] std::shared_ptr<BatchJudge> constant_blobs() const {
    Batch batch = second_->batch();
    G1Bytes one;
    blst_p1_affine_compress(one.data(), scenario().setup->powers.g1.data());
    for (Size k = 0; k < count(); k += 2) {
      write_elements(reference::fk20::Scalars(blob::cell, 1), batch.cells[k].data());
      batch.commitments[k] = one;
      batch.proofs[k] = infinity_bytes;
    }
    return std::make_shared<BatchJudge>(std::move(batch), "");
  }

  /// Each cell comes three times.
  [[nodiscard]] std::shared_ptr<BatchJudge> repeated_cells() const {
    Batch batch = second_->batch();
    for (Size k = 0; k < count(); ++k) {
      batch.copy_entry(k / 3 * 3, k);
    }
    return std::make_shared<BatchJudge>(std::move(batch), "");
  }

  std::shared_ptr<BatchJudge> main_;
  std::shared_ptr<BatchJudge> second_;
  std::unique_ptr<TrueBatch> walk_;
  std::uint64_t steps_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_verifying_workload(Scenario scenario, std::uint64_t seed) {
  return std::make_unique<VerifyingWorkload>(std::move(scenario), seed);
}

}  // namespace fftarena::fk20
