#include "suites/fft/work_model.hpp"

#include <algorithm>
#include <cmath>

#include "suites/fft/syntax.hpp"

namespace fftarena::fft {
namespace {

/// Overlapping inputs are read once.
double data_bytes(const Layout& layout) {
  return static_cast<double>(
      std::min(without_broadcast(layout).count() * layout.element_bytes, layout.span_bytes()));
}

}  // namespace

Numbers least_work(const Problem& problem, Residence residence, bool uses_device) {
  const double in = data_bytes(problem.input());
  const double out = data_bytes(problem.output());
  if (!uses_device) {
    return {{ceiling::host_copy, in + out}};
  }
  if (residence == Residence::device && !problem.memory) {
    return {{ceiling::device_copy, in + out}};
  }
  const auto members = static_cast<double>(problem.members());
  const double each_way = (in + out) / 2;
  if (problem.memory && each_way / members > static_cast<double>(*problem.memory)) {
    // Every output depends on every input, so a member that does not fit makes two round trips.
    return {{ceiling::two_way, 2 * each_way}};
  }
  // No output can leave before a whole member has arrived; after that, both directions are busy.
  return {{ceiling::upload, in / members},
          {ceiling::two_way, each_way * (members - 1) / members},
          {ceiling::download, out / members}};
}

double nominal_flops(const Problem& problem) {
  const auto points = static_cast<double>(problem.points());
  return (problem.domain == Domain::real ? 2.5 : 5) * points * std::log2(points) *
         static_cast<double>(problem.members());
}

}  // namespace fftarena::fft
