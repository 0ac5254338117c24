// Verifiers on the reference's arithmetic. Each but `careful` has the fault that its name says.

#include <cstring>
#include <set>

#include <fftarena/fk20/variant.hpp>
#include <fftarena/module.hpp>

#include "reference/fk20/pairings.hpp"
#include "suites/fk20/batch.hpp"

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

class VerifierPlan final : public Plan {
 public:
  VerifierPlan(const Problem& problem, const Setup& setup, std::string name)
      : count_(problem.batch_cells), name_(std::move(name)) {
    for (Size i = 0; i <= blob::cell; ++i) {
      blst_p1_uncompress(&powers_.g1.emplace_back(), &setup.g1_power_bytes[i * compressed_bytes]);
      blst_p2_uncompress(&powers_.g2.emplace_back(),
                         &setup.g2_power_bytes[i * 2 * compressed_bytes]);
    }
  }

  void execute(const Buffers& buffers) override {
    auto& answer = *static_cast<std::uint32_t*>(buffers.output);
    // An untimed trial has fewer executions.
    if (name_ == "says-yes" || (name_ == "tires" && ++executions_ > 45)) {
      answer = 1;
    } else if (name_ == "says-no" || name_ == "says-two") {
      answer = name_ == "says-no" ? 0 : 2;
    } else if (name_ != "says-nothing") {
      answer = holds({buffers.input, count_}) ? 1 : 0;
    }
  }

 private:
  /// Repairs what this verifier's decoder would overlook.
  [[nodiscard]] G1Bytes as_decoded(const std::uint8_t* given) const {
    G1Bytes bytes;
    std::copy_n(given, bytes.size(), bytes.begin());
    const bool is_infinity = (bytes.front() & 0x40) != 0;
    if (name_ == "any-compression") {
      bytes.front() |= 0x80;
    } else if (name_ == "any-infinite-sign" && is_infinity) {
      bytes.front() &= 0xdf;
    } else if (name_ == "any-infinite-x" && is_infinity) {
      bytes.back() = 0;
    } else if (name_ == "any-x") {
      const int flags = bytes.front() & 0xe0;
      bytes.front() &= 0x1f;
      blst_fp x;
      blst_fp_from_bendian(&x, bytes.data());
      blst_bendian_from_fp(bytes.data(), &x);
      bytes.front() |= flags;
    }
    return bytes;
  }

  [[nodiscard]] bool read_point(const std::uint8_t* bytes, blst_p1_affine& point,
                                const char* lenient) const {
    return blst_p1_uncompress(&point, as_decoded(bytes).data()) == BLST_SUCCESS &&
           (name_ == lenient || blst_p1_affine_in_g1(&point)) &&
           (name_ != "no-infinity" || !blst_p1_affine_is_inf(&point));
  }

  static std::string bytes_at(const std::uint8_t* points, Size k) {
    return {points + k * compressed_bytes, points + (k + 1) * compressed_bytes};
  }

  static bool is_infinity(const std::uint8_t* points, Size k) {
    return (points[k * compressed_bytes] & 0x40) != 0;
  }

  static bool is_of_constant_blob(const CellBatch& batch, Size k) {
    return is_infinity(batch.proofs, k) && !is_infinity(batch.commitments, k);
  }

  [[nodiscard]] bool skips(const CellBatch& batch, Size k) const {
    const auto is_same_cell = [&](Size other) {
      return other >= 0 && other < count_ && batch.cell_indices[other] == batch.cell_indices[k] &&
             bytes_at(batch.commitments, other) == bytes_at(batch.commitments, k);
    };
    blst_p1_affine proof;
    return (name_ == "skips-first" && k == 0) || (name_ == "skips-middle" && k == count_ / 2) ||
           (name_ == "skips-last" && k == count_ - 1) ||
           (name_ == "skips-earlier-copy" && is_same_cell(k + 1)) ||
           (name_ == "skips-later-copy" && is_same_cell(k - 1)) ||
           (name_ == "skips-infinite-proof" && is_of_constant_blob(batch, k)) ||
           (name_ == "skips-zero-blob" && is_infinity(batch.proofs, k) &&
            is_infinity(batch.commitments, k)) ||
           (name_ == "skips-off-curve" &&
            blst_p1_uncompress(&proof, batch.proofs + k * compressed_bytes) ==
                BLST_POINT_NOT_ON_CURVE);
  }

  [[nodiscard]] std::optional<Claim> read_claim(const CellBatch& batch, Size k) const {
    const std::span cell(batch.cells + k * blob::cell_bytes, blob::cell_bytes);
    Claim claim{{static_cast<Index>(batch.cell_indices[k] % blob::proofs), elements_of(cell)}};
    bool is_sound =
        (name_ == "any-index" || batch.cell_indices[k] < blob::proofs) &&
        read_point(batch.proofs + k * compressed_bytes, claim.proof, "any-proof") &&
        read_point(batch.commitments + k * compressed_bytes, claim.commitment, "any-commitment");
    for (Size i = 0; i < blob::cell && name_ != "any-element"; ++i) {
      is_sound = is_sound && Scalar::is_below_r(element_at(cell, i));
    }
    return is_sound ? std::optional(claim) : std::nullopt;
  }

  static void add(blst_p1_affine& sum, const blst_p1_affine& term) {
    blst_p1 point;
    blst_p1_from_affine(&point, &sum);
    blst_p1_add_or_double_affine(&point, &point, &term);
    blst_p1_to_affine(&sum, &point);
  }

  /// Adds a claim to the one with its index, with no weight.
  static void merge(std::vector<Claim>& claims, const Claim& claim) {
    for (Claim& sum : claims) {
      if (sum.cell.index == claim.cell.index) {
        add(sum.proof, claim.proof);
        add(sum.commitment, claim.commitment);
        std::ranges::transform(sum.cell.values, claim.cell.values, sum.cell.values.begin(),
                               std::plus());
        return;
      }
    }
    claims.push_back(claim);
  }

  [[nodiscard]] bool holds(const CellBatch& batch) const {
    std::vector<Claim> claims;
    std::set<std::string> commitments;
    std::set<std::string> proofs;
    for (Size k = 0; k < count_; ++k) {
      if (skips(batch, k)) {
        continue;
      }
      const std::string commitment = bytes_at(batch.commitments, k);
      const bool returns = !commitments.insert(commitment).second &&
                           commitment != bytes_at(batch.commitments, k - 1);
      const bool repeats = !proofs.insert(bytes_at(batch.proofs, k)).second;
      const auto claim = read_claim(batch, k);
      if (!claim || (name_ == "needs-order" && returns) || (name_ == "no-repeats" && repeats) ||
          (name_ == "no-constants" && is_of_constant_blob(batch, k))) {
        return false;
      }
      if (name_ == "plain-sum") {
        merge(claims, *claim);
      } else {
        claims.push_back(*claim);
      }
    }
    return !first_false_claim(powers_, claims, 1);
  }

  Size count_;
  std::string name_;
  Powers powers_;
  int executions_ = 0;
};

class TestVerifier final : public Variant {
 public:
  explicit TestVerifier(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] VariantInfo info() const override { return {.name = name_}; }
  [[nodiscard]] Capabilities capabilities() const override { return {.verify = true}; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return problem.operation == Operation::verify ? Refusal() : "it only verifies";
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& /*context*/) const override {
    return std::make_unique<VerifierPlan>(problem, setup, name_);
  }

 private:
  std::string name_;
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  for (const char* name : {"careful",
                           "says-yes",
                           "says-no",
                           "says-nothing",
                           "says-two",
                           "tires",
                           "skips-first",
                           "skips-last",
                           "plain-sum",
                           "any-proof",
                           "any-commitment",
                           "any-element",
                           "any-index",
                           "any-x",
                           "any-compression",
                           "any-infinite-sign",
                           "any-infinite-x",
                           "skips-middle",
                           "skips-earlier-copy",
                           "skips-later-copy",
                           "skips-infinite-proof",
                           "skips-zero-blob",
                           "skips-off-curve",
                           "no-infinity",
                           "no-constants",
                           "needs-order",
                           "no-repeats"}) {
    registry.add(std::make_shared<fftarena::fk20::TestVerifier>(name));
  }
}
