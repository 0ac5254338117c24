#pragma once

#include <complex>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <fftarena/precision.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena {

using Shape = std::vector<Size>;

/// As NumPy prints it: "(3,)" or "(3, 4)".
std::string format_shape(const Shape& shape);

/// The index of the element that comes at `position` in C order.
std::vector<Size> unravel(Size position, const Shape& shape);

/// Without the axes of length 1.
Shape squeezed_shape(Shape shape);

/// As NumPy takes it: "[3, 4]".
std::string format_index(const std::vector<Size>& index);

/// A numeric .npy file, mapped and not copied: versions 1 to 3, either order, either byte order. An
/// array in a .npz, MATLAB, HDF5 or BART file is converted to that first.
class NpyArray {
 public:
  /// `path` may be FILE:NAME. Throws UsageError, naming the file and what is wrong with it.
  explicit NpyArray(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Size count() const { return count_; }
  [[nodiscard]] bool is_complex() const { return kind_ == 'c'; }
  /// As in a file of MATLAB or BART.
  [[nodiscard]] bool is_column_major() const { return fortran_order_; }
  /// For a message: "'x.npy', of shape (3, 4)".
  [[nodiscard]] std::string described() const;
  /// For a message: the index of the element at a position in C order, such as "[2, 0]".
  [[nodiscard]] std::string element_name(Size position) const;

  /// Whether it may stand for real values. BART stores those as complex, so a column-major complex
  /// array counts too if all its imaginary parts are 0.
  [[nodiscard]] bool holds_reals() const;

  /// f32 for half and single precision; f64 for the rest, integers included.
  [[nodiscard]] Precision precision() const;

  /// The element at a position in C order, whatever the file's own order. It is exact.
  [[nodiscard]] std::complex<long double> at(Size position) const;

  /// The largest magnitude of any real or imaginary part. Throws UsageError, with the index, at a
  /// value that is not finite.
  [[nodiscard]] long double largest_part() const;

 private:
  void open(const std::filesystem::path& path);
  /// At a position in the file's own order, in which a pass over a large array is much faster.
  [[nodiscard]] std::complex<long double> stored_at(Size position) const;
  [[nodiscard]] long double scalar(const std::byte* place) const;

  std::string name_;
  std::shared_ptr<const void> file_;
  const std::byte* data_ = nullptr;
  Shape shape_;
  Size count_ = 1;
  bool fortran_order_ = false;
  bool swapped_ = false;
  char kind_ = 'f';
  Size scalar_bytes_ = 0;
};

/// Writes an array of f32 or f64 in C order. `fill(first, count, to)` supplies it piece by piece,
/// so a large or strided array needs no second copy. The file appears only once it is complete.
void write_npy(const std::filesystem::path& path, const Shape& shape, Precision precision,
               bool is_complex, const std::function<void(Size, Size, std::byte*)>& fill);

/// Likewise, a dense array of uint8.
void write_npy(const std::filesystem::path& path, const Shape& shape, const std::uint8_t* values);

}  // namespace fftarena
