#pragma once

// How a suite offers its interface to variants in Python. It wraps the user's code in its own kind
// of Variant, so the judge exists once. The suite's module in the Python package,
// fftarena.suites.NAME, names the facts and the arrays that are passed here.

#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fftarena/suite.hpp>

namespace fftarena::python {

/// Python gets a view of it, on the variant's device if it has one.
struct Array {
  const void* data = nullptr;
  /// NumPy's name, such as "complex64".
  std::string dtype;
  std::vector<Size> shape;
  /// In elements. Empty for C order.
  std::vector<Size> strides = {};
  /// If so, it is in host memory, and Python gets a NumPy array with a copy.
  bool is_copied = false;
};

/// The arrays "NAME.0", "NAME.1" and so on become one tuple.
using Arrays = std::map<std::string, Array>;

/// The fields of Python's `problem`. Python copies the bytes of a span.
using Facts =
    std::map<std::string, std::variant<bool, Size, double, std::string, std::vector<Size>,
                                       std::vector<double>, std::span<const std::uint8_t>>>;

/// A 16-bit precision has only the type of its reals. NumPy lacks bf16, so that is passed as bits.
inline std::string dtype(Precision precision, bool is_complex) {
  const PrecisionTraits traits = precision_traits(precision);
  if (traits.is_half()) {
    return precision == Precision::f16 ? "float16" : "int16";
  }
  return (is_complex ? "complex" : "float") +
         std::to_string(traits.real_bytes * (is_complex ? 16 : 8));
}

class Plan : public PlanBase {
 public:
  /// Adds arrays for the next calls, or replaces those of the same names.
  virtual void bind(const Arrays& arrays) = 0;
  virtual void set_up() = 0;
  virtual void finish() = 0;
  /// Copies the arrays that the code has returned to the outputs. The harness does so itself once
  /// the clock has stopped.
  virtual void deliver() = 0;
};

/// A function or a class with the decorator `fftarena.variant`.
class Code : public VariantBase {
 public:
  /// Whether the decorator has this option set, such as "destroys_input".
  [[nodiscard]] virtual bool declares(const std::string& option) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Plan> plan(const Facts& problem, const Arrays& arrays,
                                                   const VariantContext& context) const = 0;
};

/// The part of the wrapper that is the same for each suite's `Variant`.
template <class Variant, class Problem>
class Wrapper : public Variant {
 public:
  explicit Wrapper(std::shared_ptr<const Code> code) : code_(std::move(code)) {}

  [[nodiscard]] VariantInfo info() const final { return code_->info(); }
  [[nodiscard]] Strings libraries() const final { return code_->libraries(); }

  /// Python code declines later, by raising `Unsupported`.
  [[nodiscard]] Refusal refusal(const Problem& /*problem*/,
                                const VariantContext& /*context*/) const final {
    return std::nullopt;
  }

 protected:
  [[nodiscard]] const Code& code() const { return *code_; }

 private:
  std::shared_ptr<const Code> code_;
};

/// A suite that takes variants in Python.
class Suite : public fftarena::Suite {
 public:
  [[nodiscard]] virtual std::shared_ptr<const VariantBase> wrap(
      std::shared_ptr<const Code> code) const = 0;
};

}  // namespace fftarena::python
