#pragma once

#include <string>
#include <vector>

#include <fftarena/interface.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena {

/// A knob of a variant, written `name[key=value]`, or an option of a suite, written `--key value`.
struct Setting {
  std::string name;
  std::string default_value;
  std::string description;
  /// The words that it accepts.
  std::vector<std::string> choices = {};
  /// If positive, it also accepts the numbers from 1 to this, such as 8 or 16M.
  Size maximum = 0;
  /// If set, a value other than the default is put in this variable, in a worker of its own.
  std::string environment_variable = {};
  /// Whether it also accepts the numbers between 0 and 1, such as 1e-6.
  bool takes_fractions = false;
};

/// Checks a value and returns its canonical spelling. Throws UsageError.
std::string canonical_value(const Setting& setting, const std::string& value);

/// Checked values for all of a variant's settings or a suite's options, defaults included.
class Settings {
 public:
  Settings() = default;
  explicit Settings(Strings values) : values_(std::move(values)) {}

  [[nodiscard]] const std::string& text(const std::string& name) const;
  /// Both return `otherwise` if the value is a word, such as "auto".
  [[nodiscard]] Size number(const std::string& name, Size otherwise) const;
  [[nodiscard]] double fraction(const std::string& name, double otherwise) const;

 private:
  Strings values_;
};

}  // namespace fftarena
