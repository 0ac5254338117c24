#pragma once

// Pairings are blst's. The module lib/fftarena/kernels-blst.so links it, so that programs that
// verify nothing do not need it.

extern "C" {

/// Whether these 96 bytes are a point of G2 other than infinity.
bool fftarena_is_g2_point(const void* compressed);

/// Whether e(left, left_g2) = e(right, right_g2). The points of G1 are Jacobian, and those of G2
/// compressed and valid.
bool fftarena_pairings_equal(const void* left, const void* left_g2, const void* right,
                             const void* right_g2);
}
