#include "suites/nufft/arrays.hpp"

#include <fmt/format.h>

#include <fftarena/phases.hpp>

namespace fftarena::nufft {
namespace {

using Part = MirroredBuffer::Part;

template <class Real>
void write(GuardedBuffer& buffer, std::span<const double> numbers) {
  auto* to = reinterpret_cast<Real*>(buffer.data());
#pragma omp parallel for if (numbers.size() > 65536)
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    to[i] = static_cast<Real>(numbers[i]);
  }
}

/// The count of the numbers if there is none.
template <class Real>
std::size_t first_difference(const GuardedBuffer& buffer, std::span<const double> numbers) {
  const auto* found = reinterpret_cast<const Real*>(buffer.data());
  std::size_t first = numbers.size();
#pragma omp parallel for reduction(min : first) if (numbers.size() > 65536)
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (found[i] != static_cast<Real>(numbers[i])) {
      first = std::min(first, i);
    }
  }
  return first;
}

}  // namespace

Arrays::Arrays(const Problem& problem, Device* device) : problem_(problem), device_(device) {
  const auto add = [&](std::string name, Size bytes) {
    arrays_.push_back(
        {std::move(name), {bytes, poison_pattern(problem.precision, arrays_.size()), device}});
  };
  for (int axis = 0; axis < problem.rank(); ++axis) {
    add(fmt::format("points' axis {}", axis), problem.points * problem.real_bytes());
  }
  for (int axis = 0; axis < problem.rank() && problem.type == Type::three; ++axis) {
    add(fmt::format("targets' axis {}", axis), problem.targets * problem.real_bytes());
  }
  add("input", problem.batch * problem.input_count() * problem.complex_bytes());
  add("output", problem.batch * problem.output_count() * problem.complex_bytes());
}

Buffers Arrays::pointers() const {
  const auto pointer = [&](std::size_t position) { return arrays_[position].buffer.pointer(); };
  Buffers buffers{.input = pointer(values_position()), .output = pointer(arrays_.size() - 1)};
  const std::size_t rank = problem_.modes.size();
  for (std::size_t i = 0; i < values_position(); ++i) {
    (i < rank ? buffers.points : buffers.targets)[i % rank] = pointer(i);
  }
  return buffers;
}

std::vector<std::span<const double>> Arrays::contents(const Data& data) {
  std::vector<std::span<const double>> all(data.points.begin(), data.points.end());
  all.insert(all.end(), data.targets.begin(), data.targets.end());
  all.emplace_back(reinterpret_cast<const double*>(data.values.data()), 2 * data.values.size());
  return all;
}

void Arrays::load(const Data& data, std::size_t first, std::size_t end) {
  wait_for(device_);
  const auto numbers = contents(data);
  for (std::size_t i = first; i < end; ++i) {
    GuardedBuffer& buffer = arrays_[i].buffer.host();
    buffer.poison_guards();
    if (i == numbers.size()) {
      buffer.poison(0, buffer.bytes());
    } else {
      with_real_type(problem_.precision,
                     [&]<class Real>(Real) { write<Real>(buffer, numbers[i]); });
    }
  }
  delay_input(device_);
  for (std::size_t i = first; i < end; ++i) {
    arrays_[i].buffer.upload(Part::with_guards);
  }
}

void Arrays::load_points(const Data& data) {
  load(data, 0, values_position());
  points_held_ = &data;
}

void Arrays::load_values(const Data& data) {
  load(data, values_position(), arrays_.size());
  values_held_ = &data;
}

void Arrays::restore(const Data& data) {
  if (points_held_ != &data) {
    load_points(data);
  }
  if (values_held_ != &data) {
    load_values(data);
  }
}

void Arrays::forget() {
  points_held_ = values_held_ = nullptr;
}

void Arrays::upload_values() {
  arrays_[values_position()].buffer.upload(Part::array);
}

void Arrays::download_output() {
  arrays_.back().buffer.download(Part::array);
}

void Arrays::fetch() {
  if (device_ == nullptr) {
    return;
  }
  for (const Array& array : arrays_) {
    array.buffer.download(Part::with_guards);
  }
  device_->synchronize();
}

std::optional<std::string> Arrays::stray_write() const {
  for (const Array& array : arrays_) {
    if (auto fault = array.buffer.host().stray_write(array.name)) {
      return fault;
    }
  }
  return std::nullopt;
}

std::optional<std::string> Arrays::changed_input(const Data& data) const {
  const auto numbers = contents(data);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t first = with_real_type(problem_.precision, [&]<class Real>(Real) {
      return first_difference<Real>(arrays_[i].buffer.host(), numbers[i]);
    });
    if (first < numbers[i].size()) {
      return fmt::format("it changed element {} of the {}",
                         i == values_position() ? first / 2 : first, arrays_[i].name);
    }
  }
  return std::nullopt;
}

}  // namespace fftarena::nufft
