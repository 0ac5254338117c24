// The host backend's simple passes over the points.

#include "impls/nufft/kernels/host/backend.hpp"

namespace fftarena::kernels::nufft {

Extents HostBackend::extents(const PointSet& points, int rank) {
  Extents extents{};
  for (int axis = 0; axis < rank; ++axis) {
    extents[axis] = with_real_type(precision, [&]<class Real>(Real) {
      Extent all = points.extent_of<Real>(axis, 0);
      for (int point = 1; point < points.count; ++point) {
        all = hull(all, points.extent_of<Real>(axis, point));
      }
      return all;
    });
  }
  return extents;
}

void HostBackend::tabulate(const Type3Factors& factors, void* table) {
  with_real_type(precision, [&]<class Real>(Real) {
#pragma omp parallel for if (factors.points.count > 1024)
    for (int i = 0; i < factors.points.count; ++i) {
      static_cast<Complex<Real>*>(table)[i] = factors.at<Real>(i);
    }
  });
}

void HostBackend::multiply(const void* values, const void* factors, void* products, Size count) {
  with_real_type(precision, [&]<class Real>(Real) {
    using Value = Complex<Real>;
#pragma omp parallel for if (count > 16384)
    for (Size i = 0; i < count; ++i) {
      static_cast<Value*>(products)[i] =
          static_cast<const Value*>(values)[i] * static_cast<const Value*>(factors)[i];
    }
  });
}

}  // namespace fftarena::kernels::nufft
