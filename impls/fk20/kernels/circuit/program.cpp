#include "impls/fk20/kernels/circuit/program.hpp"

#include <algorithm>
#include <map>

namespace fftarena::kernels::fk20 {
namespace {

/// The number of products on the longest path to a node, and of sums after the last of them. A
/// layer of products is slow, so this puts as many products as possible in each.
using Depth = std::pair<int, int>;

/// How often each node is read on the way to the outputs.
std::vector<int> count_uses(const Circuit& circuit) {
  std::vector<int> uses(circuit.nodes().size());
  for (const Node output : circuit.outputs) {
    if (output != no_node) {
      ++uses[output];
    }
  }
  for (auto node = static_cast<Node>(uses.size() - 1); node >= 0; --node) {
    for (const Term& term : circuit.nodes()[node].terms) {
      uses[term.source] += uses[node] > 0 ? 1 : 0;
    }
  }
  return uses;
}

std::map<Depth, std::vector<Node>> layers_of(const Circuit& circuit, const std::vector<int>& uses) {
  std::map<Depth, std::vector<Node>> layers;
  std::vector<Depth> depths(uses.size());
  for (Node node = circuit.inputs(); node < std::ssize(uses); ++node) {
    const Circuit::Definition& definition = circuit.nodes()[node];
    Depth latest;
    for (const Term& term : definition.terms) {
      latest = std::max(latest, depths[term.source]);
    }
    depths[node] =
        definition.is_product ? Depth{latest.first + 1, 0} : Depth{latest.first, latest.second + 1};
    if (uses[node] > 0) {
      layers[depths[node]].push_back(node);
    }
  }
  return layers;
}

class Scheduler {
 public:
  Scheduler(const Circuit& circuit, Program& program)
      : circuit_(circuit),
        program_(program),
        uses_(count_uses(circuit)),
        slots_(circuit.input_nodes()) {
    slots_.resize(uses_.size());
  }

  void schedule() {
    for (const auto& [depth, nodes] : layers_of(circuit_, uses_)) {
      add_layer(depth.second == 0, nodes);
    }
    const auto begin = static_cast<int>(program_.sums.size());
    for (int i = 0; i < program_.outputs; ++i) {
      const Node node = circuit_.outputs[i];
      add_sum(program_.inputs + i, std::vector<Term>(node == no_node ? 0 : 1, {node}));
    }
    program_.layers.push_back({false, begin, begin + program_.outputs});
  }

 private:
  void add_layer(bool multiplies, const std::vector<Node>& nodes) {
    const auto begin =
        static_cast<int>(multiplies ? program_.products.size() : program_.sums.size());
    program_.layers.push_back({multiplies, begin, begin + static_cast<int>(nodes.size())});
    for (const Node node : nodes) {
      const Circuit::Definition& definition = circuit_.nodes()[node];
      slots_[node] = take_slot();
      if (multiplies) {
        program_.products.push_back(
            {slots_[node], slots_[definition.terms[0].source], Multiplier(definition.factor)});
      } else {
        add_sum(slots_[node], definition.terms);
      }
    }
    // Slots are freed only after the whole layer, since its nodes run in any order.
    for (const Node node : nodes) {
      for (const Term& term : circuit_.nodes()[node].terms) {
        if (--uses_[term.source] == 0 && term.source >= program_.inputs) {
          free_slots_.push_back(slots_[term.source]);
        }
      }
    }
  }

  void add_sum(int slot, std::vector<Term> terms) {
    std::ranges::sort(terms, std::greater(), &Term::shift);
    const auto begin = static_cast<int>(program_.summands.size());
    program_.sums.push_back({slot, begin, begin + static_cast<int>(terms.size())});
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const int later = i + 1 < terms.size() ? terms[i + 1].shift : 0;
      program_.summands.push_back({slots_[terms[i].source],
                                   static_cast<std::int16_t>(terms[i].turns),
                                   static_cast<std::int16_t>(terms[i].shift - later)});
    }
  }

  int take_slot() {
    if (free_slots_.empty()) {
      return program_.inputs + program_.outputs + program_.scratch_slots++;
    }
    const int slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }

  const Circuit& circuit_;
  Program& program_;
  std::vector<int> uses_;
  std::vector<int> slots_;
  std::vector<int> free_slots_;
};

}  // namespace

Program::Program(const Circuit& circuit)
    : inputs(circuit.inputs()), outputs(static_cast<int>(circuit.outputs.size())) {
  Scheduler(circuit, *this).schedule();
}

}  // namespace fftarena::kernels::fk20
