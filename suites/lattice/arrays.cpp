#include "suites/lattice/arrays.hpp"

#include <cstring>
#include <numeric>

#include <fmt/format.h>

#include <fftarena/phases.hpp>
#include <fftarena/random.hpp>

#include "suites/lattice/scan.hpp"

namespace fftarena::lattice {
namespace {

using Part = MirroredBuffer::Part;

constexpr std::array labels{"waves",  "fill",     "phases", "field", "normalised",
                            "ranged", "bordered", "filled", "mask"};

double input_value(const Data& data, Arrays::Name name, Size i) {
  return name == Arrays::waves ? data.waves[i] : data.fill(i);
}

}  // namespace

Arrays::Arrays(const Problem& problem, Device* device) : problem_(problem), device_(device) {
  for (unsigned name = 0; name <= mask; ++name) {
    const Size bytes =
        name == mask ? round_up(count(mask), 4) : count(Name(name)) * problem.real_bytes();
    // With this tag, no byte of the mask's poison is 0 or 1.
    buffers_.emplace_back(bytes, poison_pattern(problem.precision, name), device);
  }
}

Shape Arrays::shape(Name name) const {
  const Lengths grid = name == waves || name == phases ? problem_.grid : problem_.fine_grid();
  Shape result(name == waves ? 2 : int{name == phases}, 3);
  result.insert(result.end(), grid.begin(), grid.end());
  return result;
}

Size Arrays::count(Name name) const {
  const Shape lengths = shape(name);
  return std::reduce(lengths.begin(), lengths.end(), Size{1}, std::multiplies());
}

std::string Arrays::label(Name name) {
  return labels.at(name);
}

Buffers Arrays::pointers() const {
  const auto of = [&](Name name) { return buffers_[name].pointer(); };
  return {of(waves),    of(phases),     of(field),
          of(fill),     of(normalised), of(ranged),
          of(bordered), of(filled),     reinterpret_cast<std::uint8_t*>(of(mask))};
}

void Arrays::load(const Data& data) {
  wait_for(device_);
  for (unsigned name = 0; name <= mask; ++name) {
    GuardedBuffer& buffer = buffers_[name].host();
    buffer.poison_guards();
    if (name > fill) {
      buffer.poison(0, buffer.bytes());
      continue;
    }
    with_real_type(problem_.precision, [&]<class Real>(Real) {
      auto* to = reinterpret_cast<Real*>(buffer.data());
      const Size total = count(Name(name));
#pragma omp parallel for if (total > threaded_values)
      for (Size i = 0; i < total; ++i) {
        to[i] = static_cast<Real>(input_value(data, Name(name), i));
      }
    });
  }
  delay_input(device_);
  for (const MirroredBuffer& buffer : buffers_) {
    buffer.upload(Part::with_guards);
  }
  held_ = &data;
}

void Arrays::restore(const Data& data) {
  if (held_ != &data) {
    load(data);
  }
}

void Arrays::upload_waves() const {
  buffers_[waves].upload(Part::array);
}

void Arrays::download_field() const {
  buffers_[field].download(Part::array);
}

void Arrays::fetch() const {
  for (const MirroredBuffer& buffer : buffers_) {
    buffer.download(Part::with_guards);
  }
  wait_for(device_);
}

void Arrays::save(Name name, const std::filesystem::path& file) const {
  if (name == mask) {
    write_npy(file, shape(mask), values<std::uint8_t>(mask));
    return;
  }
  const Size bytes = problem_.real_bytes();
  write_npy(file, shape(name), problem_.precision, false, [&](Size first, Size n, std::byte* to) {
    std::memcpy(to, values<std::byte>(name) + first * bytes, n * bytes);
  });
}

std::optional<std::string> Arrays::stray_write() const {
  for (unsigned name = 0; name <= mask; ++name) {
    if (auto fault = buffers_[name].host().stray_write(label(Name(name)) + " array")) {
      return fault;
    }
  }
  // The guard begins at a whole word, and repeats every two.
  const auto* bytes = values<std::uint8_t>(mask);
  for (Size i = count(mask); i < buffers_[mask].host().bytes(); ++i) {
    if (bytes[i] != bytes[i + 8]) {
      return "it wrote just past the end of the mask array";
    }
  }
  return std::nullopt;
}

std::optional<std::string> Arrays::changed_input(const Data& data) const {
  for (const Name name : {waves, fill}) {
    const Deviation changes = with_real_type(problem_.precision, [&]<class Real>(Real) {
      const Real* found = values<Real>(name);
      return scan(count(name), [&](Size i) {
        return found[i] == static_cast<Real>(input_value(data, name, i)) ? 0.0 : 1.0;
      });
    });
    if (changes.largest > 0) {
      return fmt::format("it changed the {} at {}", label(name),
                         format_index(unravel(changes.position, shape(name))));
    }
  }
  return std::nullopt;
}

std::uint64_t Arrays::fingerprint() const {
  std::uint64_t sum = 0;
  for (const Name name : {phases, field}) {
    buffers_[name].download(Part::array);
    wait_for(device_);
    const CounterRandom hash(0, name);
    const auto* words = values<std::uint32_t>(name);
    const Size total = buffers_[name].host().bytes() / 4;
#pragma omp parallel for reduction(+ : sum) if (total > threaded_values)
    for (Size i = 0; i < total; ++i) {
      sum += hash.bits((i << 32) + words[i]);
    }
  }
  return sum;
}

}  // namespace fftarena::lattice
