// ckzg's package is a Python extension that also exports the C library. The dynamic loader needs
// these Python symbols to exist. Only the Python wrappers read them, and we never call those.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void* PyExc_MemoryError = nullptr;
void* PyExc_RuntimeError = nullptr;
void* PyExc_ValueError = nullptr;
void* _Py_FalseStruct = nullptr;
void* _Py_TrueStruct = nullptr;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
