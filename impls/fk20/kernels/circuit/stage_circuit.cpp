// The stage is a cyclic convolution with a fixed kernel g. A scalar multiplication (a product)
// costs 85 point additions, so this circuit minimises products and uses no FFT:
//
// 1. With the input reversed, the matrix is Hankel: entry (i, j) is g[i + j].
// 2. Sums and differences of the two halves split it into a periodic part, which splits again, and
//    a Hankel matrix of half the order.
// 3. A Hankel matrix of k by k blocks is V^T D V, where V evaluates a polynomial of k terms at
//    2k - 1 points, and D is block diagonal with Hankel blocks (transposed Toom-Cook).
//    The endomorphism makes sixth roots of unity free, so with them and powers of two as the
//    points, V is additions and doublings.
//
// So the circuit is E^T D E with one layer of products: 1,793 at length 512, where two FFTs in
// radix 2 have 3,842 in 17 layers. That also keeps a GPU busy on a single row.

#include "impls/fk20/kernels/circuit/stage_circuit.hpp"

#include <algorithm>
#include <map>

#include "impls/fk20/kernels/arithmetic/roots.hpp"

namespace fftarena::kernels::fk20 {
namespace {

using Nodes = std::vector<Node>;
using Scalars = std::vector<Fr>;

constexpr int max_blocks = 16;

/// A polynomial's values at 2^slope times each sixth root of unity, up to a power of two.
Nodes evaluate_on_circle(Circuit& circuit, const Nodes& terms, int slope) {
  const int degree = static_cast<int>(terms.size()) - 1;
  std::array<std::vector<Term>, full_turn> classes;
  for (int power = 0; power <= degree; ++power) {
    classes.at(power % full_turn)
        .push_back({terms[power], 0, slope * (slope < 0 ? power - degree : power)});
  }
  std::array<std::array<Node, half_turn>, 2> halves{};
  for (int i = 0; i < half_turn; ++i) {
    const Node low = circuit.sum(classes.at(i));
    const Node high = circuit.sum(classes.at(i + half_turn));
    halves[0].at(i) = circuit.sum({{low}, {high}});
    halves[1].at(i) = circuit.sum({{low}, {high, half_turn}});
  }
  Nodes values;
  for (int turns = 0; turns < full_turn; ++turns) {
    const auto& half = halves.at(turns % 2);
    values.push_back(circuit.sum({{half[0]}, {half[1], turns}, {half[2], 2 * turns % full_turn}}));
  }
  return values;
}

/// V: the values of a polynomial of k terms at 0, at infinity, and at 2k - 3 points on circles.
Nodes evaluate(Circuit& circuit, const Nodes& terms) {
  const std::size_t count = 2 * terms.size() - 1;
  Nodes values{terms.front(), terms.back()};
  for (int slope = 0; values.size() < count; slope = slope > 0 ? -slope : 1 - slope) {
    std::ranges::copy(evaluate_on_circle(circuit, terms, slope), std::back_inserter(values));
  }
  values.resize(count);
  return values;
}

/// By Gauss-Jordan elimination.
std::vector<Scalars> inverse_of(std::vector<Scalars> rows) {
  const std::size_t order = rows.size();
  for (std::size_t i = 0; i < order; ++i) {
    rows[i].resize(2 * order);
    rows[i][order + i] = Fr::one();
  }
  for (std::size_t i = 0; i < order; ++i) {
    std::swap(rows[i], *std::find_if(rows.begin() + i, rows.end(),
                                     [&](const Scalars& row) { return !row[i].is_zero(); }));
    const Fr scale = rows[i][i].inverse();
    std::ranges::for_each(rows[i], [&](Fr& entry) { entry = entry * scale; });
    for (std::size_t other = 0; other < order; ++other) {
      const Fr factor = other == i ? Fr{} : rows[other][i];
      for (std::size_t j = 0; j < 2 * order; ++j) {
        rows[other][j] = rows[other][j] - factor * rows[i][j];
      }
    }
  }
  for (Scalars& row : rows) {
    row.erase(row.begin(), row.begin() + order);
  }
  return rows;
}

/// W, such that D[p] = sum over s of W[p][s] h[s] makes V^T D V the matrix of h[i + j].
std::vector<Scalars> weights_for(int blocks) {
  Circuit circuit(blocks);
  const Nodes values = evaluate(circuit, circuit.input_nodes());
  std::vector<Scalars> columns;
  for (int i = 0; i < blocks; ++i) {
    Scalars unit(blocks);
    unit[i] = Fr::one();
    columns.push_back(circuit.evaluate(unit));
  }
  // V[p][i] V[p][j] depends on i + j alone.
  std::vector<Scalars> products(values.size());
  for (std::size_t s = 0; s < products.size(); ++s) {
    for (const Node value : values) {
      products[s].push_back(columns[s / 2][value] * columns[s - s / 2][value]);
    }
  }
  return inverse_of(products);
}

/// Builds E, and collects D.
class Splitter {
 public:
  explicit Splitter(Circuit& circuit) : circuit_(circuit) {}

  /// For the matrix of h[i + j], where h has the period of its length.
  void split_periodic(Nodes x, Scalars h) {
    const Fr half = small_scalar(2).inverse();
    for (std::size_t order = x.size() / 2; order > 0; order /= 2) {
      Nodes differences(order);
      Scalars odd_part(2 * order);
      for (std::size_t i = 0; i < order; ++i) {
        differences[i] = circuit_.sum({{x[i]}, {x[order + i], half_turn}});
        x[i] = circuit_.sum({{x[i]}, {x[order + i]}});
        odd_part[i] = (h[i] - h[order + i]) * half;
        odd_part[order + i] = -odd_part[i];
        h[i] = h[i] - odd_part[i];
      }
      split(differences, odd_part);
    }
    diagonal.emplace_back(x[0], h[0]);
  }

  std::vector<std::pair<Node, Fr>> diagonal;

 private:
  void split(const Nodes& x, const Scalars& h) {
    if (x.size() == 1) {
      diagonal.emplace_back(x[0], h[0]);
      return;
    }
    const int blocks = std::min(static_cast<int>(x.size()), max_blocks);
    const std::size_t order = x.size() / blocks;
    if (!weights_.contains(blocks)) {
      weights_[blocks] = weights_for(blocks);
    }
    std::vector<Nodes> parts(2 * blocks - 1);
    for (std::size_t i = 0; i < order; ++i) {
      Nodes terms;
      for (std::size_t j = i; j < x.size(); j += order) {
        terms.push_back(x[j]);
      }
      const Nodes values = evaluate(circuit_, terms);
      for (std::size_t p = 0; p < parts.size(); ++p) {
        parts[p].push_back(values[p]);
      }
    }
    for (std::size_t p = 0; p < parts.size(); ++p) {
      const Scalars& weights = weights_.at(blocks)[p];
      Scalars block(2 * order - 1);
      for (std::size_t s = 0; s < weights.size(); ++s) {
        for (std::size_t t = 0; t < block.size(); ++t) {
          block[t] = block[t] + weights[s] * h[s * order + t];
        }
      }
      split(parts[p], block);
    }
  }

  Circuit& circuit_;
  std::map<int, std::vector<Scalars>> weights_;
};

/// g[d] is the sum over t < L/2 of w^(dt) / L: 1/2 at 0, 2 / (L (1 - w^d)) at odd d, and else 0.
Scalars stage_kernel(Size length, int root) {
  const Scalars w = roots_of_unity(root, length);
  Scalars kernel(length);
  kernel[0] = small_scalar(2).inverse();
  for (Size d = 1; d < length; d += 2) {
    kernel[d] = (small_scalar(length / 2) * (Fr::one() - w[d])).inverse();
  }
  return kernel;
}

}  // namespace

Circuit stage_circuit(Size length, int root) {
  Circuit circuit(static_cast<int>(length));
  Nodes reversed = circuit.input_nodes();
  std::reverse(reversed.begin() + 1, reversed.end());
  Splitter splitter(circuit);
  splitter.split_periodic(reversed, stage_kernel(length, root));

  std::vector<std::pair<Node, Node>> products;
  products.reserve(splitter.diagonal.size());
  for (const auto& [node, factor] : splitter.diagonal) {
    products.emplace_back(node, circuit.product(node, factor));
  }
  circuit.outputs = circuit.transpose(products);
  std::reverse(circuit.outputs.begin() + 1, circuit.outputs.end());
  return circuit;
}

Circuit padded_dft_circuit(Size length, int root) {
  const Scalars w = roots_of_unity(root, length);
  Circuit circuit(static_cast<int>(length / 2));
  Nodes& values = circuit.outputs;
  for (int i = 0; i < length; ++i) {
    values.push_back(i % 2 == 0 ? bit_reversed(i, log2_of(length)) : no_node);
  }
  for (Size half = 1; half < length; half *= 2) {
    for (Size i = 0; i < length; ++i) {
      if ((i & half) == 0) {
        const Node even = values[i];
        const Node odd = circuit.product(values[i + half], w[i % half * (length / 2 / half)]);
        values[i] = circuit.sum({{even}, {odd}});
        values[i + half] = circuit.sum({{even}, {odd, half_turn}});
      }
    }
  }
  return circuit;
}

}  // namespace fftarena::kernels::fk20
