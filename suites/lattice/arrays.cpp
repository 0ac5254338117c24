#include "suites/lattice/arrays.hpp"

#include <cstring>
#include <numeric>

#include <fmt/format.h>

namespace fftarena::lattice {
namespace {

constexpr std::array labels{"waves",  "fill",     "phases", "field", "normalised",
                            "ranged", "bordered", "filled", "mask"};

double input_value(const Data& data, Arrays::Name name, Size i) {
  return name == Arrays::waves ? data.waves[i] : data.setup->fill(i);
}

}  // namespace

std::vector<ArraySpec> Arrays::specs(const Problem& problem) {
  const Arrays sizes(problem, {});
  constexpr std::array uses{Use::input, Use::setup, Use::output, Use::output};
  std::vector<ArraySpec> all;
  // An array's poison depends on its place in this list. No byte of the mask's is 0 or 1.
  for (unsigned number = 0; number <= mask; ++number) {
    const auto name = static_cast<Name>(number);
    const Size count = sizes.count(name);
    all.push_back({.name = label(name) + " array",
                   .use = number < uses.size() ? uses.at(number) : Use::finish_output,
                   .bytes = name == mask ? round_up(count, 4) : count * problem.real_bytes(),
                   .is_transferred = name != phases});
  }
  return all;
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

Buffers Arrays::buffers_at(const ArrayPlaces& places) {
  const auto of = [&](Name name) { return places[name].pointer; };
  return {of(waves),    of(phases),     of(field),
          of(fill),     of(normalised), of(ranged),
          of(bordered), of(filled),     reinterpret_cast<std::uint8_t*>(of(mask))};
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
  // The poison repeats every 8 bytes, so each byte of padding must equal one in the guard after it.
  const auto* bytes = values<std::uint8_t>(mask);
  for (Size i = count(mask); i < buffers_[mask].bytes(); ++i) {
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

Strings save_data(const Problem& problem, const Data& data, const std::string& stem) {
  Strings files;
  const auto save = [&](const std::string& name, const Shape& shape, Precision precision,
                        const std::function<double(Size)>& value) {
    const auto fill = [&](Size first, Size count, std::byte* to) {
      with_real_type(precision, [&]<class Real>(Real) {
        for (Size i = 0; i < count; ++i) {
          reinterpret_cast<Real*>(to)[i] = static_cast<Real>(value(first + i));
        }
      });
    };
    write_npy(files[name] = stem + '-' + name + ".npy", shape, precision, false, fill);
  };
  const Arrays shapes(problem, {});
  save("waves", shapes.shape(Arrays::waves), problem.precision,
       [&](Size i) { return data.waves[i]; });
  save("fill", shapes.shape(Arrays::fill), problem.precision, data.setup->fill);
  save("cell", Shape(problem.cell.begin(), problem.cell.end()), Precision::f64,
       [&](Size i) { return data.setup->cell[i]; });
  return files;
}

}  // namespace fftarena::lattice
