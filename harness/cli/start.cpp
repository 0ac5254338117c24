// The program is in a library, so that a Python process can load it and be a worker.

extern "C" int fftarena_main(int argc, char** argv);

int main(int argc, char** argv) {
  return fftarena_main(argc, argv);
}
