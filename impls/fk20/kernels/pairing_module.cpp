#include "impls/fk20/kernels/pairing_module.hpp"

#include <blst.h>

#include <cstring>

namespace {

blst_fp12 miller_loop(const void* jacobian, const void* compressed) {
  blst_p1 point;
  std::memcpy(&point, jacobian, sizeof(point));
  if (blst_p1_is_inf(&point)) {
    return *blst_fp12_one();
  }
  blst_p1_affine p;
  blst_p1_to_affine(&p, &point);
  blst_p2_affine q;
  blst_p2_uncompress(&q, static_cast<const byte*>(compressed));
  blst_fp12 result;
  blst_miller_loop(&result, &q, &p);
  return result;
}

}  // namespace

[[gnu::visibility("default")]] bool fftarena_is_g2_point(const void* compressed) {
  blst_p2_affine point;
  return blst_p2_uncompress(&point, static_cast<const byte*>(compressed)) == BLST_SUCCESS &&
         !blst_p2_affine_is_inf(&point) && blst_p2_affine_in_g2(&point);
}

[[gnu::visibility("default")]] bool fftarena_pairings_equal(const void* left, const void* left_g2,
                                                            const void* right,
                                                            const void* right_g2) {
  const blst_fp12 first = miller_loop(left, left_g2);
  const blst_fp12 second = miller_loop(right, right_g2);
  return blst_fp12_finalverify(&first, &second);
}
