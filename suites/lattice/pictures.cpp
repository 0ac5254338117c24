#include "suites/lattice/pictures.hpp"

#include "reference/lattice/gratings.hpp"

namespace fftarena::lattice {
namespace {

/// Components along z, y and x.
using Vector = std::array<double, 3>;

constexpr int slice_pixels = 192;
constexpr int view_pixels = 384;

double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector moved(const Vector& from, const Vector& direction, double distance) {
  return {from[0] + distance * direction[0], from[1] + distance * direction[1],
          from[2] + distance * direction[2]};
}

/// The lattice in a box about the origin, whose longest side is 1.
class Volume {
 public:
  Volume(const Problem& problem, const Judge& judge)
      : judge_(judge), fine_(problem.fine_grid()), iso_(problem.iso), band_(problem.band) {
    for (int axis = 0; axis < 3; ++axis) {
      sides_[axis] = problem.extent(axis) / problem.longest_extent();
      last_[axis] = static_cast<double>((problem.grid[axis] - 1) * problem.upsample);
    }
  }

  [[nodiscard]] const Vector& sides() const { return sides_; }

  [[nodiscard]] double v(const Vector& place) const {
    Vector node{};
    for (int axis = 0; axis < 3; ++axis) {
      node[axis] = std::clamp(place[axis] / sides_[axis] + 0.5, 0.0, 1.0) * last_[axis];
    }
    return judge_.extremes().normalise(reference::lattice::trilinear(judge_.field(), fine_, node));
  }

  /// Positive within the solid.
  [[nodiscard]] double depth(const Vector& place) const {
    return band_ - std::abs(v(place) - iso_);
  }

 private:
  const Judge& judge_;
  Lengths fine_;
  double iso_;
  double band_;
  Vector sides_ = {};
  Vector last_ = {};
};

/// Fills a picture with `brightness(down, across)`, where all of these run from 0 to 1.
template <class Brightness>
void draw(const std::string& file, Size rows, Size columns, const Brightness& brightness) {
  std::vector<std::uint8_t> pixels(rows * columns);
  const auto share = [](Size pixel, Size count) {
    return (static_cast<double>(pixel) + 0.5) / static_cast<double>(count);
  };
#pragma omp parallel for schedule(dynamic, 64)
  for (Size i = 0; i < rows * columns; ++i) {
    pixels[i] = static_cast<std::uint8_t>(
        std::lround(255 * brightness(share(i / columns, rows), share(i % columns, columns))));
  }
  write_npy(file, {rows, columns}, pixels.data());
}

void draw_slice(const std::string& file, const Volume& volume, int normal) {
  const int slow = normal == 0 ? 1 : 0;
  const int fast = normal == 2 ? 1 : 2;
  const Vector& sides = volume.sides();
  const auto pixels = [&](int axis) {
    return static_cast<Size>(std::ceil(slice_pixels * sides[axis]));
  };
  draw(file, pixels(slow), pixels(fast), [&](double down, double across) {
    Vector place{};
    place[slow] = (down - 0.5) * sides[slow];
    place[fast] = (across - 0.5) * sides[fast];
    return volume.v(place);
  });
}

// The projection is orthographic, with z upwards.
constexpr Vector sight{-0.48, 0.64, -0.6};
constexpr Vector rightward{0, 0.684, 0.7295};
constexpr Vector upward{0.8773, 0.3502, -0.3283};
constexpr Vector light{0.8, -0.48, 0.36};

/// The brightness where a ray first meets the solid, or 0 if it meets none.
double shade(const Volume& volume, const Vector& origin) {
  constexpr double step = 1.0 / 512;
  double enters = -1;
  double leaves = 1;
  int face = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = -origin[axis] / sight[axis];
    const double reach = volume.sides()[axis] / 2 / std::abs(sight[axis]);
    face = middle - reach > enters ? axis : face;
    enters = std::max(enters, middle - reach);
    leaves = std::min(leaves, middle + reach);
  }
  for (int steps = 0; enters + steps * step < leaves; ++steps) {
    const Vector place = moved(origin, sight, enters + steps * step);
    if (volume.depth(place) < 0) {
      continue;
    }
    Vector normal{};
    for (int axis = 0; axis < 3; ++axis) {
      Vector unit{};
      unit[axis] = 1;
      // Where a face of the box cuts the solid, the normal is that face's.
      normal[axis] = steps == 0
                         ? unit[face]
                         : volume.v(moved(place, unit, step)) - volume.v(moved(place, unit, -step));
    }
    const double facing = std::abs(dot(normal, light)) / (std::sqrt(dot(normal, normal)) + 1e-300);
    const double dimming = steps == 0 ? 1 : 0.2 + 0.65 * std::exp(-4 * steps * step);
    return (0.3 + 0.69 * facing) * dimming;
  }
  return 0;
}

}  // namespace

Strings save_pictures(const Problem& problem, const Judge& judge, const std::string& stem) {
  const Volume volume(problem, judge);
  Strings files;
  const auto file = [&](const std::string& name) {
    return files[name] = stem + "-" + name + ".npy";
  };
  for (int normal = 0; normal < 3; ++normal) {
    draw_slice(file(std::string("slice_") + "zyx"[normal]), volume, normal);
  }
  const double diagonal = std::sqrt(dot(volume.sides(), volume.sides()));
  draw(file("view"), view_pixels, view_pixels, [&](double down, double across) {
    return shade(volume, moved(moved({}, upward, (0.5 - down) * diagonal), rightward,
                               (across - 0.5) * diagonal));
  });
  return files;
}

}  // namespace fftarena::lattice
