#include "reference/lattice/gratings.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace fftarena::reference::lattice {
namespace {

using Complex = std::complex<double>;

/// The DFT of each row, for the modes from -order to order. The mode is the result's slowest axis.
template <class Value>
std::vector<Complex> transform_rows(const std::vector<Value>& values, Size length, int order) {
  const Size rows = std::ssize(values) / length;
  std::vector<Complex> modes;
  std::vector<Complex> roots(length);
  for (int mode = -order; mode <= order; ++mode) {
    for (Size j = 0; j < length; ++j) {
      const double turns = static_cast<double>(mode * j % length) / static_cast<double>(length);
      roots[j] = std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    for (Size row = 0; row < rows; ++row) {
      Complex sum = 0;
      for (Size j = 0; j < length; ++j) {
        sum += values[row * length + j] * roots[j];
      }
      modes.push_back(sum / static_cast<double>(length));
    }
  }
  return modes;
}

/// exp(i m phase) for m from -order to order.
void fill_powers(std::vector<Complex>& powers, int order, double phase) {
  const Complex root = std::polar(1.0, phase);
  powers[order] = 1;
  for (int m = 1; m <= order; ++m) {
    powers[order + m] = powers[order + m - 1] * root;
    powers[order - m] = std::conj(powers[order + m]);
  }
}

}  // namespace

Harmonics cell_harmonics(const Field& cell, const Lengths& lengths, int order) {
  const auto extremes = std::ranges::minmax(cell);
  Field scaled(cell.size());
  std::ranges::transform(cell, scaled.begin(), [&](double sample) {
    return (sample - extremes.min) / (extremes.max - extremes.min);
  });
  const auto along_x = transform_rows(scaled, lengths[2], order);
  return {order, transform_rows(transform_rows(along_x, lengths[1], order), lengths[0], order)};
}

double trilinear(const Field& field, const Lengths& lengths, const std::array<double, 3>& place) {
  Lengths corner{};
  std::array<double, 3> weights{};
  for (int axis = 0; axis < 3; ++axis) {
    corner[axis] = std::min(static_cast<Size>(place[axis]), lengths[axis] - 2);
    weights[axis] = place[axis] - static_cast<double>(corner[axis]);
  }
  const auto mix = [&](int axis, double low, double high) {
    return low + weights[axis] * (high - low);
  };
  const auto row = [&](Size z, Size y) {
    const Size first = ((corner[0] + z) * lengths[1] + corner[1] + y) * lengths[2] + corner[2];
    return mix(2, field[first], field[first + 1]);
  };
  return mix(0, mix(1, row(0, 0), row(0, 1)), mix(1, row(1, 0), row(1, 1)));
}

Field sum_gratings(const Harmonics& harmonics, const std::array<Field, 3>& phases,
                   const Lengths& lengths, int upsample) {
  const Lengths fine{lengths[0] * upsample, lengths[1] * upsample, lengths[2] * upsample};
  const auto place = [&](int axis, Size node) {
    return std::min(static_cast<double>(node) / upsample, static_cast<double>(lengths[axis] - 1));
  };
  const auto is_zero = [](const Field& phase) {
    return std::ranges::count(phase, 0) == std::ssize(phase);
  };
  if (std::ranges::all_of(phases, is_zero)) {
    const auto& all = harmonics.coefficients;
    return Field(node_count(fine), std::reduce(all.begin(), all.end()).real());
  }
  Field field(node_count(fine));
#pragma omp parallel for if (node_count(fine) > parallel_threshold)
  for (Size row = 0; row < fine[0] * fine[1]; ++row) {
    std::array<std::vector<Complex>, 3> powers;
    powers.fill(std::vector<Complex>(2 * harmonics.order + 1));
    for (Size x = 0; x < fine[2]; ++x) {
      const std::array at{place(0, row / fine[1]), place(1, row % fine[1]), place(2, x)};
      for (int g = 0; g < 3; ++g) {
        fill_powers(powers[g], harmonics.order, trilinear(phases[g], lengths, at));
      }
      double sum = 0;
      const Complex* coefficient = harmonics.coefficients.data();
      for (const Complex& third : powers[2]) {
        for (const Complex& second : powers[1]) {
          Complex along_i = 0;
          for (const Complex& first : powers[0]) {
            along_i += *coefficient++ * first;
          }
          sum += (along_i * second * third).real();
        }
      }
      field[row * fine[2] + x] = sum;
    }
  }
  return field;
}

}  // namespace fftarena::reference::lattice
