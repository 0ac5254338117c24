#include "suites/lattice/cells.hpp"

#include <numbers>

namespace fftarena::lattice {
namespace {

using Place = std::array<double, 3>;

/// 1 within the struts from an off-centre node to the eight corners, falling to 0 over a tenth of
/// the cell. They are oblique and of different radii, so no symmetry empties a harmonic.
double struts(const Place& place) {
  constexpr Place node{0.62, 0.55, 0.4};
  double depth = -1;
  for (int corner = 0; corner < 8; ++corner) {
    Place along{};
    Place offset{};
    double reach = 0;
    double length = 0;
    for (int axis = 0; axis < 3; ++axis) {
      along[axis] = ((corner >> axis) & 1) - node[axis];
      offset[axis] = place[axis] - node[axis];
      reach += along[axis] * offset[axis];
      length += along[axis] * along[axis];
    }
    const double t = std::clamp(reach / length, 0.0, 1.0);
    const double distance =
        std::hypot(offset[0] - t * along[0], offset[1] - t * along[1], offset[2] - t * along[2]);
    depth = std::max(depth, 0.09 + 0.008 * corner - distance);
  }
  return std::clamp(0.5 + 10 * depth, 0.0, 1.0);
}

double sample(Cell cell, const Place& place) {
  using std::cos;
  using std::sin;
  const double z = 2 * std::numbers::pi * place[0];
  const double y = 2 * std::numbers::pi * place[1];
  const double x = 2 * std::numbers::pi * place[2];
  switch (cell) {
    case Cell::gyroid:
      return sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x);
    case Cell::schwarz_p:
      return cos(x) + cos(y) + cos(z);
    case Cell::schwarz_d:
      return sin(x) * cos(y - z) + cos(x) * sin(y + z);
    default:
      return struts(place);
  }
}

}  // namespace

std::vector<double> generate_cell(Cell cell) {
  constexpr int side = generated_cell_lengths[0];
  std::vector<double> samples;
  for (int z = 0; z < side; ++z) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        samples.push_back(sample(cell, {double(z) / side, double(y) / side, double(x) / side}));
      }
    }
  }
  return samples;
}

}  // namespace fftarena::lattice
