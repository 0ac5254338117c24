#pragma once

#include "suites/lattice/arrays.hpp"

namespace fftarena::lattice {

/// Throws UsageError if this machine lacks what `Part::save_stl` needs.
void check_mesher();

/// A variant's finished lattice, as solids and in the formats of other programs.
class Part {
 public:
  /// A node is solid if its v is near enough to `iso`.
  enum class Solid : std::uint8_t {
    /// Within the problem's band.
    band,
    /// Within the distance that as large a share of all nodes are within as the fill there says.
    /// v has the same distribution in every cell, so that share is also the local density.
    graded,
  };

  /// The arguments outlive it.
  Part(const Problem& problem, const Arrays& arrays);

  /// uint8 on the fine grid.
  void save_graded(const std::filesystem::path& file) const;
  /// VTK's image format, with the arrays field, mask and graded.
  void save_vti(const std::filesystem::path& file) const;
  void save_stl(Solid solid, const std::filesystem::path& file) const;

 private:
  [[nodiscard]] double real_at(Arrays::Name name, Size node) const;
  [[nodiscard]] double distance_at(Size node) const;
  /// Positive within the solid.
  [[nodiscard]] double depth(Solid solid, Size node) const;
  [[nodiscard]] std::vector<std::uint8_t> graded_mask() const;
  /// Between fine nodes, along x, y and z.
  [[nodiscard]] std::string fine_spacing() const;

  const Problem& problem_;
  const Arrays& arrays_;
  /// The distances |v - iso| within which evenly spaced shares of the nodes lie, from none to all.
  std::vector<double> quantiles_;
};

}  // namespace fftarena::lattice
