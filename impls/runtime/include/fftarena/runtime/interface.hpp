#pragma once

#include <map>
#include <string>

namespace fftarena {

/// Base of the classes that are used through a pointer, and so never copied or moved.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  Interface(Interface&&) = delete;
  Interface& operator=(Interface&&) = delete;
  virtual ~Interface() = default;
};

/// Named values, such as a plan's metrics or a device's description.
using Numbers = std::map<std::string, double>;
using Strings = std::map<std::string, std::string>;

}  // namespace fftarena
