#include "suites/nufft/arrays.hpp"

#include <fmt/format.h>

namespace fftarena::nufft {
namespace {

constexpr std::size_t threaded_reals = 65536;

/// Returns the number of reals if none differs.
template <class Real>
std::size_t first_difference(const GuardedBuffer& buffer, std::span<const double> reals) {
  const auto* found = reinterpret_cast<const Real*>(buffer.data());
  std::size_t first = reals.size();
#pragma omp parallel for reduction(min : first) if (reals.size() > threaded_reals)
  for (std::size_t i = 0; i < reals.size(); ++i) {
    if (found[i] != static_cast<Real>(reals[i])) {
      first = std::min(first, i);
    }
  }
  return first;
}

void save_axes(const Problem& problem, const Axes& axes, const std::string& file) {
  const Size rank = problem.rank();
  write_npy(file, {std::ssize(axes.front()), rank}, problem.precision, false,
            [&](Size first, Size count, std::byte* to) {
              std::vector<double> reals;
              for (Size i = first; i < first + count; ++i) {
                reals.push_back(axes[i % rank][i / rank]);
              }
              write_reals(problem, reals, to);
            });
}

}  // namespace

std::vector<ArraySpec> array_specs(const Problem& problem) {
  std::vector<ArraySpec> specs;
  const auto add_axes = [&](const char* noun, Size count) {
    for (int axis = 0; axis < problem.rank(); ++axis) {
      specs.push_back(
          {fmt::format("{}' axis {}", noun, axis), Use::setup, count * problem.real_bytes()});
    }
  };
  add_axes("points", problem.points);
  if (problem.type == Type::three) {
    add_axes("targets", problem.targets);
  }
  const Size bytes = problem.batch * problem.complex_bytes();
  specs.push_back({"input", Use::input, problem.input_count() * bytes});
  specs.push_back({"output", Use::output, problem.output_count() * bytes});
  return specs;
}

Buffers buffers_at(const Problem& problem, const ArrayPlaces& places) {
  const std::size_t axes = places.size() - 2;
  Buffers buffers{.input = places[axes].pointer, .output = places.back().pointer};
  const std::size_t rank = problem.modes.size();
  for (std::size_t i = 0; i < axes; ++i) {
    (i < rank ? buffers.points : buffers.targets)[i % rank] = places[i].pointer;
  }
  return buffers;
}

void write_reals(const Problem& problem, std::span<const double> reals, std::byte* to) {
  with_real_type(problem.precision, [&]<class Real>(Real) {
#pragma omp parallel for if (reals.size() > threaded_reals)
    for (std::size_t i = 0; i < reals.size(); ++i) {
      reinterpret_cast<Real*>(to)[i] = static_cast<Real>(reals[i]);
    }
  });
}

std::span<const double> contents(const Data& data, int array) {
  const auto& [points, targets] = *data.geometry;
  if (array < std::ssize(points)) {
    return points[array];
  }
  if (const Size axis = array - std::ssize(points); axis < std::ssize(targets)) {
    return targets[axis];
  }
  return reals_of(data.values);
}

std::optional<std::string> changed_input(const Problem& problem, const Data& data,
                                         HostArrays arrays) {
  const int input = static_cast<int>(arrays.size()) - 2;
  for (int array = 0; array <= input; ++array) {
    const auto reals = contents(data, array);
    const std::size_t first = with_real_type(problem.precision, [&]<class Real>(Real) {
      return first_difference<Real>(arrays[array], reals);
    });
    if (first < reals.size()) {
      return fmt::format("it changed element {} of the {}", array == input ? first / 2 : first,
                         array_specs(problem)[array].name);
    }
  }
  return std::nullopt;
}

Strings save_data(const Problem& problem, const Data& data, const std::string& stem) {
  Strings files{{"points", stem + "-points.npy"}, {"values", stem + "-values.npy"}};
  save_axes(problem, data.geometry->points, files.at("points"));
  if (problem.type == Type::three) {
    save_axes(problem, data.geometry->targets, files["targets"] = stem + "-targets.npy");
  }
  Shape shape = problem.spreads() ? Shape{problem.points} : problem.modes;
  if (problem.batch > 1) {
    shape.insert(shape.begin(), problem.batch);
  }
  write_npy(files.at("values"), shape, problem.precision, true,
            [&](Size first, Size count, std::byte* to) {
              write_reals(problem, reals_of(data.values).subspan(2 * first, 2 * count), to);
            });
  return files;
}

}  // namespace fftarena::nufft
