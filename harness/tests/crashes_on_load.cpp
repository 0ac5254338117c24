#include <csignal>

#include <fftarena/module.hpp>

FFTARENA_MODULE(registry) {
  static_cast<void>(registry);
  std::raise(SIGABRT);
}
