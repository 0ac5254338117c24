#pragma once

#include <fftarena/array_workload.hpp>

#include "suites/fk20/instance.hpp"

namespace fftarena::fk20 {

/// For two sets of arrays, a device's mirrors of them, the judges, and the setup.
Size host_bytes_needed(const Problem& problem);

/// The pieces of an input, one after the other.
using Parts = std::vector<std::span<const std::byte>>;

void write_parts(const Parts& parts, GuardedBuffer& input);
/// Says where the input no longer has them.
std::optional<std::string> input_change(const Parts& parts, const GuardedBuffer& input);

/// An output's points as [row][position]. A malformed point becomes all zeros, which is the
/// encoding of no point.
std::vector<G1Bytes> compressed_points(const Problem& problem, const GuardedBuffer& output);

/// Checks every part of the outputs for one input.
class Judge final : public TestVector {
 public:
  /// The scenario outlives it.
  Judge(const Scenario& scenario, std::uint64_t seed, Instance instance)
      : scenario_(scenario),
        problem_(scenario.problem),
        seed_(seed),
        instance_(std::move(instance)) {}

  [[nodiscard]] Instance& instance() { return instance_; }

  void write(int array, GuardedBuffer& buffer) const override;
  /// The arrays are the input and the output.
  [[nodiscard]] Verdict judge(HostArrays arrays, const VariantBase& variant) const override;
  [[nodiscard]] Strings save(const std::filesystem::path& stem) const override;

 private:
  struct Fault {
    std::vector<Size> place;
    std::string text;
  };

  [[nodiscard]] Parts input_parts() const;
  [[nodiscard]] std::optional<Fault> wrong_cell(const GuardedBuffer& output) const;
  /// These index points as [row][position].
  [[nodiscard]] std::optional<Size> first_wrong_point(const std::vector<G1Bytes>& found) const;
  [[nodiscard]] std::optional<Size> check_by_pairings(const std::vector<G1Bytes>& found) const;
  [[nodiscard]] Fault describe_point(const GuardedBuffer& output, const G1Bytes& found,
                                     Size point) const;

  const Scenario& scenario_;
  const Problem& problem_;
  std::uint64_t seed_;
  /// If its `points` are unknown, the first output that passes the pairings supplies them.
  mutable Instance instance_;
};

}  // namespace fftarena::fk20
