// ckzg's package is a Python extension that also exports the C library. The loader needs these of
// Python's objects to exist, though only the wrappers, which we never call, would read them.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void* PyExc_MemoryError = nullptr;
void* PyExc_RuntimeError = nullptr;
void* PyExc_ValueError = nullptr;
void* _Py_FalseStruct = nullptr;
void* _Py_TrueStruct = nullptr;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
