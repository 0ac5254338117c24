#pragma once

#include <fftarena/guarded_buffer.hpp>

#include "suites/fk20/instance.hpp"

namespace fftarena::fk20 {

/// For two sets of arrays, a device's mirrors of them, both judges, and the setup.
Size host_bytes_needed(const Problem& problem);

/// An output's points as [row][position]. One that is malformed comes out as zeros, which no point
/// does.
std::vector<G1Bytes> compressed_points(const Problem& problem, const GuardedBuffer& output);

/// Checks every part of the outputs for one input.
class Judge {
 public:
  /// The scenario outlives it.
  Judge(const Scenario& scenario, std::uint64_t seed, Input input)
      : scenario_(scenario),
        problem_(scenario.problem),
        seed_(seed),
        instance_(make_instance(scenario, seed, input)) {}

  [[nodiscard]] const std::vector<std::uint8_t>& input() const { return instance_.input; }

  Verdict judge(const GuardedBuffer& output);

 private:
  struct Fault {
    std::vector<Size> place;
    std::string text;
  };

  [[nodiscard]] std::optional<Fault> wrong_cell(const GuardedBuffer& output) const;
  /// These count points as `compressed_points` does.
  std::optional<Size> first_wrong_point(const std::vector<G1Bytes>& found);
  [[nodiscard]] std::optional<Size> check_by_pairings(const std::vector<G1Bytes>& found) const;
  [[nodiscard]] Fault describe_point(const GuardedBuffer& output, const G1Bytes& found,
                                     Size point) const;

  const Scenario& scenario_;
  const Problem& problem_;
  std::uint64_t seed_;
  Instance instance_;
};

}  // namespace fftarena::fk20
