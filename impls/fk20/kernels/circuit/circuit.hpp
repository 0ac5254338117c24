#pragma once

// A linear map of points, as a graph of two kinds of node. A sum's coefficients are sixth roots of
// unity times powers of two, which are nearly free. A product is a full scalar multiplication,
// which costs about 85 point additions.

#include <vector>

#include "impls/fk20/kernels/arithmetic/field.hpp"

namespace fftarena::kernels::fk20 {

/// A node's number. The inputs come first, and every other node after its sources.
using Node = int;
/// Stands for the point at infinity.
inline constexpr Node no_node = -1;

/// A node times (-lambda)^turns 2^shift.
struct Term {
  Node source;
  int turns = 0;
  int shift = 0;
};

inline constexpr int full_turn = 6;
inline constexpr int half_turn = full_turn / 2;

class Circuit {
 public:
  struct Definition {
    /// A product has one, and an input none.
    std::vector<Term> terms;
    bool is_product = false;
    Fr factor{};
  };

  explicit Circuit(int inputs) : nodes_(inputs), inputs_(inputs) {}

  /// These return an existing node, or `no_node`, if the operation is trivial.
  Node sum(std::vector<Term> terms);
  Node product(Node source, const Fr& factor);

  /// Let E be the map from the inputs to each seed's first node. This adds the nodes that apply the
  /// transpose of E to the seeds' second nodes, and returns the result: one node for each input.
  std::vector<Node> transpose(const std::vector<std::pair<Node, Node>>& seeds);

  /// The values of all nodes, on scalars in place of points.
  [[nodiscard]] std::vector<Fr> evaluate(std::vector<Fr> inputs) const;

  [[nodiscard]] const std::vector<Definition>& nodes() const { return nodes_; }
  [[nodiscard]] int inputs() const { return inputs_; }
  [[nodiscard]] std::vector<Node> input_nodes() const;

  std::vector<Node> outputs;

 private:
  std::vector<Definition> nodes_;
  int inputs_;
};

}  // namespace fftarena::kernels::fk20
