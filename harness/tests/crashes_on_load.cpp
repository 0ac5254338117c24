#include <cstdlib>

namespace {

__attribute__((constructor)) void crash() {
  std::abort();
}

}  // namespace
