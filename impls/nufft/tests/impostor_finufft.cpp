// A library with the peers' names, whose options are smaller than theirs.

#include <cstring>

extern "C" void finufft_default_opts(void* options) {
  std::memset(options, 0, 16);
}

extern "C" void cufinufft_default_opts(void* options) {
  finufft_default_opts(options);
}
