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

/// As NumPy takes it: "[3, 4]".
std::string format_index(const std::vector<Size>& index);

/// A numeric .npy file, mapped and not copied: versions 1 to 3, either order, either byte order.
class NpyArray {
 public:
  /// Throws UsageError, naming the file and what is wrong with it.
  explicit NpyArray(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Size count() const { return count_; }
  [[nodiscard]] bool is_complex() const { return kind_ == 'c'; }
  /// For a message: "'x.npy', of shape (3, 4)".
  [[nodiscard]] std::string described() const;

  /// f32 for half and single precision; f64 for the rest, integers included.
  [[nodiscard]] Precision precision() const;

  /// The element at a position in C order, whatever the file's own order. It is exact.
  [[nodiscard]] std::complex<long double> at(Size position) const;

  /// The largest magnitude of any real or imaginary part. Throws UsageError, with the index, at a
  /// value that is not finite.
  [[nodiscard]] long double largest_part() const;

 private:
  void open(const std::filesystem::path& path);
  [[nodiscard]] long double scalar(const std::byte* place) const;

  std::string name_;
  std::shared_ptr<const std::byte> file_;
  const std::byte* data_ = nullptr;
  Shape shape_;
  Size count_ = 1;
  bool fortran_order_ = false;
  bool swapped_ = false;
  char kind_ = 'f';
  Size scalar_bytes_ = 0;
};

/// Writes an array in C order. `fill(first, count, to)` supplies it piece by piece, so a large or
/// strided array needs no second copy. The file appears only once it is complete.
void write_npy(const std::filesystem::path& path, const Shape& shape, Precision precision,
               bool is_complex, const std::function<void(Size, Size, std::byte*)>& fill);

/// Likewise, a dense array of uint8.
void write_npy(const std::filesystem::path& path, const Shape& shape, const std::uint8_t* values);

}  // namespace fftarena
