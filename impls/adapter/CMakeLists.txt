# Whoever links this also links the kernel library, or its emulation.
add_library(adapter STATIC library_plan.cpp)
target_link_libraries(adapter PUBLIC fftarena_harness fftarena_internal)
