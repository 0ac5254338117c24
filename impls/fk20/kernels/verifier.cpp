// Cell k has the commitment C_k, the proof P_k, the coset X^64 = a_k, and the polynomial I_k
// through its values. With secret random weights w_k, all are right if
//
//     e(sum w_k P_k, [tau^64]) = e(sum w_k (C_k + a_k P_k - [I_k(tau)]), [1])
//
// A batch with a wrong cell passes with a chance of 2^-128.

#include "impls/fk20/kernels/verifier.hpp"

#include <sys/random.h>

#include <cerrno>
#include <map>
#include <numeric>
#include <system_error>

#include <fmt/format.h>

#include <fftarena/runtime/shared_library.hpp>

#include "impls/fk20/kernels/cell_index.hpp"
#include "impls/fk20/kernels/invalid_log.hpp"
#include "impls/fk20/kernels/pairing_module.hpp"
#include "impls/fk20/kernels/scalar_fft.hpp"
#include "impls/fk20/kernels/setup.hpp"

namespace fftarena::kernels::fk20 {
namespace {

constexpr int weight_bits = 128;
constexpr int scalar_bits = 255;

/// The setup's [tau^64] and [1] in G2.
class Pairings {
 public:
  explicit Pairings(const void* g2_powers) : module_(load_module()) {
    const auto is_point = module_.function<decltype(fftarena_is_g2_point)>("fftarena_is_g2_point");
    for (const Size i : {0, 1}) {
      points_.at(i) = load(static_cast<const G2Bytes*>(g2_powers) + i * blob::cell);
      if (!is_point(&points_.at(i))) {
        throw UsageError(
            fmt::format("point {} of g2_monomial is infinite, or not in G2", i * blob::cell));
      }
    }
  }

  /// Whether `product` is tau^64 times `point`.
  [[nodiscard]] bool is_shifted(const Jacobian& point, const Jacobian& product) const {
    return module_.function<decltype(fftarena_pairings_equal)>("fftarena_pairings_equal")(
        &point, &points_.back(), &product, &points_.front());
  }

 private:
  using G2Bytes = std::array<std::uint8_t, 2 * sizeof(Compressed)>;

  static SharedLibrary load_module() try {
    return SharedLibrary(library_folder() / "fftarena/kernels-blst.so");
  } catch (const std::runtime_error& error) {
    throw Unsupported(fmt::format("verification cannot load blst: {}", error.what()));
  }

  SharedLibrary module_;
  std::array<G2Bytes, 2> points_{};
};

/// From the system's secure source, so that no sender can choose errors that cancel.
std::vector<Fr> random_weights(Size count) {
  std::vector<Limbs<weight_bits / 32>> drawn(count);
  for (auto rest = std::as_writable_bytes(std::span(drawn)); !rest.empty();) {
    const ssize_t got = getrandom(rest.data(), rest.size(), 0);
    if (got < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot draw random weights");
    }
    rest = rest.subspan(std::max<ssize_t>(got, 0));
  }
  std::vector<Fr> weights(count);
  for (Size i = 0; i < count; ++i) {
    std::ranges::copy(drawn[i].items, weights[i].limbs.items);
  }
  return weights;
}

/// What the host prepares of a batch.
struct Terms {
  Terms(const CellBatch& batch, const std::vector<Fr>& cosets)
      : weights(random_weights(batch.count)), order(batch.count) {
    std::array<int, blob::proofs + 1> starts{};
    for (Size k = 0; k < batch.count; ++k) {
      const std::uint64_t index = cell_index(batch.cell_indices, k);
      ++starts.at(index + 1);
      points.push_back(load(static_cast<const Compressed*>(batch.proofs) + k));
      scalars.push_back(weights[k] * cosets[bit_reversed(static_cast<int>(index), 7)]);
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (int index = 0; index < blob::proofs; ++index) {
      if (starts.at(index) < starts.at(index + 1)) {
        columns.push_back({index, starts.at(index), starts.at(index + 1)});
      }
    }
    // A tree, since a sender could fill one bucket of a hash table.
    std::map<std::string_view, std::size_t> known;
    for (int k = 0; k < batch.count; ++k) {
      order.at(starts.at(load(batch.cell_indices + k))++) = k;
      const auto* commitment = static_cast<const Compressed*>(batch.commitments) + k;
      const auto [place, is_new] = known.try_emplace(
          {reinterpret_cast<const char*>(commitment), sizeof(Compressed)}, points.size());
      if (is_new) {
        points.push_back(load(commitment));
        scalars.emplace_back();
        first_uses.push_back(k);
      }
      scalars[place->second] = scalars[place->second] + weights[k];
    }
  }

  std::vector<Fr> weights;
  /// The proofs, and then the distinct commitments. `scalars` has their weights on the right side.
  std::vector<Compressed> points;
  std::vector<Fr> scalars;
  /// Where each of those commitments first comes in the batch.
  std::vector<int> first_uses;
  std::vector<int> order;
  std::vector<Column> columns;
};

class BatchVerifier final : public Verifier {
 public:
  BatchVerifier(const Problem& given, const void* g1_powers, const void* g2_powers,
                std::unique_ptr<Launcher> launcher)
      : Verifier(given),
        launcher_(std::move(launcher)),
        pairings_(g2_powers),
        powers_(read_powers(*launcher_, g1_powers, verifier_powers)) {
    std::array<Affine, verifier_powers> powers{};
    context_.copy(powers.data(), powers_.data(), sizeof(powers));
    if (powers.front().y.is_zero() ||
        !pairings_.is_shifted(Jacobian{} + powers.front(), Jacobian{} + powers.back())) {
      throw UsageError("g1_monomial and g2_monomial are not the powers of one secret");
    }
  }

  bool verify(const CellBatch& batch) override {
    const Terms terms(batch, cosets_);
    context_.in_phase("points", [&] { read_points(terms); });
    context_.in_phase("cells", [&] { interpolate(batch, terms); });
    std::vector<Jacobian> sums;
    context_.in_phase("sums", [&] {
      // The right side's last terms are the powers, with the interpolant as their weights.
      const Size count = std::ssize(terms.points);
      auto* points = points_.data<Affine>();
      context_.copy(points + count, powers_.data(), bytes_for<Affine>(blob::cell));
      const std::array<WeightedSum, 2> sides{
          {{points, weights_.data<Fr>(), batch.count, weight_bits},
           {points, upload(scalars_, terms.scalars), count + blob::cell, scalar_bits}}};
      sums = launcher_->weighted_sums(sides, products_.data());
    });
    return pairings_.is_shifted(sums.front(), sums.back());
  }

 private:
  template <class Value>
  [[nodiscard]] Buffer room_for(Size count) const {
    return Buffer::scratch(context_, bytes_for<Value>(count));
  }

  template <class Value>
  [[nodiscard]] const Value* upload(const Buffer& buffer, const std::vector<Value>& values) const {
    context_.copy(buffer.data(), values.data(), bytes_for<Value>(std::ssize(values)));
    return buffer.data<Value>();
  }

  void read_points(const Terms& terms) {
    launcher_->run(ReadPointsKernel{upload(compressed_, terms.points), points_.data<Affine>(),
                                    std::ssize(terms.points), invalid_points_.from(0)});
    if (const auto code = invalid_points_.take()) {
      const Size point = *code / point_faults;
      const Size count = std::ssize(terms.weights);
      throw UsageError(fmt::format("{}[{}] {}", point < count ? "proofs" : "commitments",
                                   point < count ? point : terms.first_uses.at(point - count),
                                   point_fault_text(*code)));
    }
  }

  /// Writes minus the sum of w_k I_k after the weights of the points.
  void interpolate(const CellBatch& batch, const Terms& terms) {
    const auto* cells = static_cast<const Fr*>(batch.cells);
    if (problem.backend != FFTARENA_HOST) {
      context_.copy(cells_.data(), cells, bytes_for<Fr>(batch.count * blob::cell));
      cells = cells_.data<Fr>();
    }
    const Column* columns = upload(columns_, terms.columns);
    const Size count = std::ssize(terms.columns);
    Fr* sums = column_sums_.data<Fr>();
    launcher_->run(ColumnSumKernel{cells, upload(weights_, terms.weights),
                                   upload(order_, terms.order), columns, count, sums,
                                   invalid_cells_.from(0)});
    backward_.from_bit_reversed(sums, count * blob::cell);
    launcher_->run(InterpolantKernel{sums, columns, count, roots_.data<Fr>(), scale_,
                                     scalars_.data<Fr>() + terms.scalars.size()});
    if (const auto index = invalid_cells_.take()) {
      throw UsageError(fmt::format("element {} of cells[{}] is not below the modulus r",
                                   *index % blob::cell, *index / blob::cell));
    }
  }

  std::unique_ptr<Launcher> launcher_;
  Context& context_ = launcher_->context;
  Pairings pairings_;
  Buffer powers_;
  std::vector<Fr> cosets_ = roots_of_unity(blob::root, blob::proofs);
  /// R / 64 undoes the factors of the columns' sums and of their FFT, up to the sign.
  Fr scale_ = -Fr::of(small_scalar(blob::cell).inverse().limbs);
  ScalarFft backward_{*launcher_, inverse_roots(blob::root, blob::cell)};
  Buffer roots_ = Buffer::copy_of(context_, inverse_roots(blob::root, extended_elements));
  InvalidLog invalid_points_{context_};
  InvalidLog invalid_cells_{context_};

  Size on_device_ = problem.backend == FFTARENA_HOST ? 0 : 1;
  Size max_terms_ = 2 * problem.rows + blob::cell;
  Buffer cells_ = room_for<Fr>(on_device_ * problem.rows * blob::cell);
  Buffer products_ = room_for<Homogeneous>(on_device_ * max_terms_);
  Buffer compressed_ = room_for<Compressed>(2 * problem.rows);
  Buffer points_ = room_for<Affine>(max_terms_);
  Buffer scalars_ = room_for<Fr>(max_terms_);
  Buffer weights_ = room_for<Fr>(problem.rows);
  Buffer order_ = room_for<int>(problem.rows);
  Buffer columns_ = room_for<Column>(blob::proofs);
  Buffer column_sums_ = room_for<Fr>(extended_elements);
};

}  // namespace

Size verifier_bytes(const Problem& problem) {
  return mebibyte + problem.rows * (problem.backend == FFTARENA_HOST ? 400 : 2800);
}

std::unique_ptr<Verifier> make_verifier(const Problem& problem, const void* g1_powers,
                                        const void* g2_powers, std::unique_ptr<Launcher> launcher) {
  return std::make_unique<BatchVerifier>(problem, g1_powers, g2_powers, std::move(launcher));
}

}  // namespace fftarena::kernels::fk20
