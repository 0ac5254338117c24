#include <fftarena/npy.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>
#include <fftarena/half.hpp>

#include "harness/core/array_file.hpp"
#include "harness/core/npy_header.hpp"
#include "harness/core/system.hpp"

namespace fftarena {
namespace {

static_assert(std::endian::native == std::endian::little);

using ScalarBytes = std::array<std::byte, sizeof(long double)>;

template <class Type>
long double load(const ScalarBytes& bytes) {
  Type value{};
  std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof(Type));
  return static_cast<long double>(value);
}

long double load_float(const ScalarBytes& bytes, Size size) {
  switch (size) {
    case 2:
      return load<Float16>(bytes);
    case 4:
      return load<float>(bytes);
    case 8:
      return load<double>(bytes);
    default:
      return load<long double>(bytes);
  }
}

struct ElementType {
  bool swapped;
  char kind;
  Size scalar_bytes;
};

ElementType parse_type(std::string_view type) {
  std::string_view code = type;
  code.remove_prefix(code.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.starts_with('O')) {
    throw UsageError("it is an object array, which holds pickles; save a numeric array instead");
  }
  constexpr std::array known{"b1", "i1", "i2", "i4", "i8",  "u1", "u2",  "u4",
                             "u8", "f2", "f4", "f8", "f16", "c8", "c16", "c32"};
  if (std::ranges::find(known, code) == known.end()) {
    throw UsageError(
        fmt::format("its element type '{}' is not a complex, float or integer type", type));
  }
  return {type[0] == '>', code[0], parse_size(code.substr(1)) / (code[0] == 'c' ? 2 : 1)};
}

}  // namespace

std::string format_shape(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

Shape squeezed_shape(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

std::vector<Size> unravel(Size position, const Shape& shape) {
  std::vector<Size> index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

std::string format_index(const std::vector<Size>& index) {
  return fmt::format("[{}]", fmt::join(index, ", "));
}

NpyArray::NpyArray(const std::filesystem::path& path) : name_(path.string()) {
  try {
    open(path);
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("cannot use '{}': {}", name_, error.what()));
  }
}

void NpyArray::open(const std::filesystem::path& path) {
  const MappedFile file = read_as_npy(path);
  file_ = file.mapping;
  const NpyHeader header = parse_npy_header(file.bytes);
  const ElementType type = parse_type(header.type);
  swapped_ = type.swapped;
  kind_ = type.kind;
  scalar_bytes_ = type.scalar_bytes;
  shape_ = header.shape;
  fortran_order_ = header.fortran_order;
  data_ = reinterpret_cast<const std::byte*>(file.bytes.data()) + header.data_offset;
  for (const Size length : shape_) {
    count_ = checked_product(count_, length);
  }
  const Size needed = checked_product(count_, scalar_bytes_ * (is_complex() ? 2 : 1));
  const Size present = std::ssize(file.bytes) - header.data_offset;
  if (present < needed) {
    throw UsageError(fmt::format("it is truncated: shape {} needs {} bytes of data, and {} remain",
                                 format_shape(shape_), needed, present));
  }
}

std::string NpyArray::described() const {
  return fmt::format("'{}', of shape {}", name_, format_shape(shape_));
}

std::string NpyArray::element_name(Size position) const {
  std::vector<Size> index = unravel(position, shape_);
  const std::string name = format_index(index);
  std::ranges::for_each(index, [](Size& i) { ++i; });
  const bool is_matlab = name_.ends_with(".mat") || name_.find(".mat:") != std::string::npos;
  return is_matlab ? fmt::format("{}, in MATLAB ({}),", name, fmt::join(index, ",")) : name;
}

bool NpyArray::holds_reals() const {
  for (Size position = 0; is_complex() && position < count_; ++position) {
    if (!fortran_order_ || stored_at(position).imag() != 0) {
      return false;
    }
  }
  return true;
}

Precision NpyArray::precision() const {
  return (kind_ == 'f' || kind_ == 'c') && scalar_bytes_ <= 4 ? Precision::f32 : Precision::f64;
}

long double NpyArray::scalar(const std::byte* place) const {
  ScalarBytes bytes{};
  if (swapped_) {
    std::reverse_copy(place, place + scalar_bytes_, bytes.begin());
  } else {
    std::copy_n(place, scalar_bytes_, bytes.begin());
  }
  if (kind_ == 'f' || kind_ == 'c') {
    return load_float(bytes, scalar_bytes_);
  }
  if (kind_ == 'i' && bytes[scalar_bytes_ - 1] >= std::byte{0x80}) {
    std::fill(bytes.begin() + scalar_bytes_, bytes.end(), std::byte{0xff});
    return load<std::int64_t>(bytes);
  }
  return load<std::uint64_t>(bytes);
}

std::complex<long double> NpyArray::at(Size position) const {
  if (fortran_order_ && shape_.size() > 1) {
    Size reversed = 0;
    for (std::size_t axis = shape_.size(); axis-- > 0;) {
      reversed = reversed * shape_[axis] + position % shape_[axis];
      position /= shape_[axis];
    }
    position = reversed;
    // Callers mostly go on along the last axis, whose next elements lie on other pages.
    if (const Size ahead = position + 8 * (count_ / shape_.back()); ahead < count_) {
      __builtin_prefetch(data_ + ahead * scalar_bytes_ * (is_complex() ? 2 : 1));
    }
  }
  return stored_at(position);
}

std::complex<long double> NpyArray::stored_at(Size position) const {
  if (!is_complex()) {
    return scalar(data_ + position * scalar_bytes_);
  }
  const std::byte* place = data_ + 2 * position * scalar_bytes_;
  return {scalar(place), scalar(place + scalar_bytes_)};
}

long double NpyArray::largest_part() const {
  long double largest = 0;
  bool is_finite = true;
  const auto has_finite_parts = [](std::complex<long double> value) {
    return std::isfinite(value.real()) && std::isfinite(value.imag());
  };
#pragma omp parallel for reduction(max : largest) reduction(&& : is_finite) if (count_ > 65536)
  for (Size position = 0; position < count_; ++position) {
    const auto value = stored_at(position);
    if (has_finite_parts(value)) {
      largest = std::max({largest, std::abs(value.real()), std::abs(value.imag())});
    } else {
      is_finite = false;
    }
  }
  if (!is_finite) {
    Size first_bad = 0;
    while (has_finite_parts(at(first_bad))) {
      ++first_bad;
    }
    const auto value = at(first_bad);
    const bool is_nan = std::isnan(value.real()) || std::isnan(value.imag());
    throw UsageError(fmt::format("cannot use '{}': element {} is {}", name_,
                                 element_name(first_bad), is_nan ? "NaN" : "infinite"));
  }
  return largest;
}

namespace {

void write_elements(const std::filesystem::path& path, const Shape& shape, char kind,
                    Size element_bytes, const std::function<void(Size, Size, std::byte*)>& fill) {
  Size count = 1;
  for (const Size length : shape) {
    count = checked_product(count, length);
  }
  write_whole_file(path, [&](const Descriptor& file) {
    const std::string type =
        fmt::format("{}{}{}", element_bytes == 1 ? '|' : '<', kind, element_bytes);
    file.write(format_npy_header(type, shape), path.string());
    const Size piece = std::min(count, mebibyte);
    std::string buffer(piece * element_bytes, '\0');
    for (Size first = 0; first < count; first += piece) {
      const Size elements = std::min(piece, count - first);
      fill(first, elements, reinterpret_cast<std::byte*>(buffer.data()));
      file.write(std::string_view(buffer).substr(0, elements * element_bytes), path.string());
    }
  });
}

}  // namespace

void write_npy(const std::filesystem::path& path, const Shape& shape, Precision precision,
               bool is_complex, const std::function<void(Size, Size, std::byte*)>& fill) {
  const Size real_bytes = precision_traits(precision).real_bytes;
  write_elements(path, shape, is_complex ? 'c' : 'f', real_bytes * (is_complex ? 2 : 1), fill);
}

void write_npy(const std::filesystem::path& path, const Shape& shape, const std::uint8_t* values) {
  write_elements(path, shape, 'u', 1, [&](Size first, Size count, std::byte* to) {
    std::memcpy(to, values + first, count);
  });
}

}  // namespace fftarena
