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

/// Named values on their way into a record or the context.
using Numbers = std::map<std::string, double>;
using Strings = std::map<std::string, std::string>;

}  // namespace fftarena
