#include "impls/fk20/kernels/circuit/circuit.hpp"

#include <numeric>

#include "impls/fk20/kernels/arithmetic/curve.hpp"

namespace fftarena::kernels::fk20 {

Node Circuit::sum(std::vector<Term> terms) {
  std::erase_if(terms, [](const Term& term) { return term.source == no_node; });
  if (terms.empty()) {
    return no_node;
  }
  if (terms.size() == 1 && terms[0].turns == 0 && terms[0].shift == 0) {
    return terms[0].source;
  }
  nodes_.push_back({std::move(terms)});
  return static_cast<Node>(nodes_.size() - 1);
}

Node Circuit::product(Node source, const Fr& factor) {
  if (source == no_node || factor.is_zero()) {
    return no_node;
  }
  if ((factor - Fr::one()).is_zero()) {
    return source;
  }
  nodes_.push_back({{{source}}, true, factor});
  return static_cast<Node>(nodes_.size() - 1);
}

std::vector<Node> Circuit::transpose(const std::vector<std::pair<Node, Node>>& seeds) {
  std::vector<std::vector<Term>> arriving(nodes_.size());
  for (const auto& [node, term] : seeds) {
    arriving[node].push_back({term});
  }
  std::vector<Node> result(inputs_);
  for (auto node = static_cast<Node>(arriving.size() - 1); node >= 0; --node) {
    const Node value = sum(std::move(arriving[node]));
    if (node < inputs_) {
      result[node] = value;
    }
    for (const Term& term : nodes_[node].terms) {
      arriving[term.source].push_back({value, term.turns, term.shift});
    }
  }
  return result;
}

std::vector<Fr> Circuit::evaluate(std::vector<Fr> inputs) const {
  const Fr turn = -Fr::of(lambda_value);
  std::vector<Fr> values = std::move(inputs);
  for (std::size_t node = inputs_; node < nodes_.size(); ++node) {
    Fr total{};
    for (const Term& term : nodes_[node].terms) {
      Fr value = values[term.source];
      for (int i = 0; i < term.turns; ++i) {
        value = value * turn;
      }
      for (int i = 0; i < term.shift; ++i) {
        value = value + value;
      }
      total = total + value;
    }
    values.push_back(nodes_[node].is_product ? total * nodes_[node].factor : total);
  }
  return values;
}

std::vector<Node> Circuit::input_nodes() const {
  std::vector<Node> nodes(inputs_);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

}  // namespace fftarena::kernels::fk20
