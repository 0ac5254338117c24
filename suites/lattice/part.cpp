#include "suites/lattice/part.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <fftarena/byte_files.hpp>
#include <fftarena/python_tool.hpp>
#include <fftarena/random.hpp>

namespace fftarena::lattice {
namespace {

/// So many random nodes tell a quantile to about 0.001.
constexpr Size sampled_nodes = Size{1} << 18;

void run_mesher(const std::vector<std::string>& arguments) {
  try {
    run_python_tool("mesh_solid", arguments);
  } catch (const UsageError& error) {
    throw UsageError(std::string("cannot write an STL file: ") + error.what());
  }
}

}  // namespace

void check_mesher() {
  [[maybe_unused]] static const bool is_checked = (run_mesher({}), true);
}

Part::Part(const Problem& problem, const Arrays& arrays)
    : problem_(problem), arrays_(arrays), quantiles_(sampled_nodes) {
  const CounterRandom random(0, 0);
  for (Size i = 0; i < sampled_nodes; ++i) {
    quantiles_[i] = distance_at(static_cast<Size>(random.bits(i) % problem.fine_count()));
  }
  std::ranges::sort(quantiles_);
  // A fill of 0 leaves nothing, and one of 1 everything.
  quantiles_.front() = -1e-6;
  quantiles_.back() = 1 + 1e-6;
}

double Part::real_at(Arrays::Name name, Size node) const {
  return with_real_type(problem_.precision, [&]<class Real>(Real) -> double {
    return arrays_.values<Real>(name)[node];
  });
}

/// A wrong variant's output is saved too, and may hold anything.
double Part::distance_at(Size node) const {
  return std::fmin(std::abs(real_at(Arrays::normalised, node) - problem_.iso), 1);
}

double Part::depth(Solid solid, Size node) const {
  const double share = std::fmin(std::fmax(real_at(Arrays::fill, node), 0), 1);
  const double limit =
      solid == Solid::band ? problem_.band : quantiles_[std::lround(share * (sampled_nodes - 1))];
  return limit - distance_at(node);
}

std::vector<std::uint8_t> Part::graded_mask() const {
  std::vector<std::uint8_t> mask(problem_.fine_count());
#pragma omp parallel for if (problem_.fine_count() > parallel_threshold)
  for (Size node = 0; node < problem_.fine_count(); ++node) {
    mask[node] = depth(Solid::graded, node) >= 0 ? 1 : 0;
  }
  return mask;
}

std::string Part::fine_spacing() const {
  const auto& [z, y, x] = problem_.spacing;
  const int upsample = problem_.upsample;
  return fmt::format("{} {} {}", x / upsample, y / upsample, z / upsample);
}

void Part::save_graded(const std::filesystem::path& file) const {
  write_npy(file, arrays_.shape(Arrays::mask), graded_mask().data());
}

void Part::save_vti(const std::filesystem::path& file) const {
  std::string descriptions;
  std::string data;
  const auto add = [&](const char* name, const std::string& type, const void* values, Size size) {
    descriptions +=
        fmt::format("<DataArray type=\"{}\" Name=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
                    type, name, data.size());
    const Size bytes = size * problem_.fine_count();
    data.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
    data.append(static_cast<const char*>(values), bytes);
  };
  add("field", fmt::format("Float{}", 8 * problem_.real_bytes()),
      arrays_.values<std::byte>(Arrays::field), problem_.real_bytes());
  add("mask", "UInt8", arrays_.values<std::byte>(Arrays::mask), 1);
  add("graded", "UInt8", graded_mask().data(), 1);
  const auto [z, y, x] = problem_.fine_grid();
  const std::string extent = fmt::format("0 {} 0 {} 0 {}", x - 1, y - 1, z - 1);
  data.insert(0, fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="{0}" Origin="0 0 0" Spacing="{1}">
<Piece Extent="{0}">
<PointData Scalars="field">
{2}</PointData>
</Piece>
</ImageData>
<AppendedData encoding="raw">
_)",
                             extent, fine_spacing(), descriptions));
  data += "\n</AppendedData>\n</VTKFile>\n";
  write_raw_bytes(file, std::as_bytes(std::span(data)));
}

void Part::save_stl(Solid solid, const std::filesystem::path& file) const {
  // The fine grid's last nodes lie beyond the coarse grid, and only repeat its last.
  const Lengths fine = problem_.fine_grid();
  Shape box(fine.begin(), fine.end());
  std::ranges::for_each(box, [&](Size& length) { length -= problem_.upsample - 1; });
  const auto fill = [&](Size first, Size count, std::byte* to) {
#pragma omp parallel for if (count > parallel_threshold)
    for (Size i = first; i < first + count; ++i) {
      const Size node =
          (i / box[2] / box[1] * fine[1] + i / box[2] % box[1]) * fine[2] + i % box[2];
      reinterpret_cast<float*>(to)[i - first] = static_cast<float>(depth(solid, node));
    }
  };
  const std::string depths = file.string() + ".npy";
  write_npy(depths, box, Precision::f32, false, fill);
  run_mesher({depths, file, fine_spacing()});
}

}  // namespace fftarena::lattice
