// A plug-in from another release. With NEEDS_MORE, it also calls what this one does not have.

namespace fftarena {
int of_another_release();
}

extern "C" int fftarena_interface_version() {
  return 3;
}

extern "C" void fftarena_register(void* /*registry*/) {
#ifdef NEEDS_MORE
  fftarena::of_another_release();
#endif
}
