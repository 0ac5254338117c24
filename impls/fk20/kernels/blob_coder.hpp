#pragma once

#include "impls/fk20/kernels/scalar_fft.hpp"

namespace fftarena::kernels::fk20 {

/// From a group of blobs to their coefficients, and on to the rows of the output.
///
/// A blob holds the values of a polynomial f, in bit-reversed order. The second half of its cells
/// holds those of f(W X), where W is a square root of the blob's root of unity.
///
/// For an output across a Link, the rows are made in the workspace. Their cells, which are 98% of
/// them, cross it while the proofs are computed.
class BlobCoder {
 public:
  BlobCoder(Launcher& launcher, Size max_rows);

  /// Starts a group, and returns where the kernels have its output.
  Fr* begin(Fr* output, Size rows);
  /// Returns the coefficients, which `write_cells` overwrites.
  const Fr* read(const Fr* blobs, Size stride, InvalidIndex invalid) const;
  void write_cells() const;
  /// Where `write_proofs` expects them.
  [[nodiscard]] Rows proofs() const { return {proofs_.data<Jacobian>(), rows_}; }
  void write_proofs() const;
  /// Must follow `write_cells`, even after an error, since a copy may be under way.
  void end() const;

 private:
  /// Of the elements from `first` to `end` in each row.
  [[nodiscard]] Link::Copy delivery(Size first, Size end) const;

  Launcher& launcher_;
  Link* link_ = launcher_.link();
  Fr scale_ = small_scalar(blob::elements).inverse();
  ScalarFft forward_{launcher_, roots_of_unity(blob::root, blob::elements)};
  ScalarFft backward_{launcher_, inverse_roots(blob::root, blob::elements)};
  Buffer twists_;
  Buffer values_;
  Buffer proofs_;
  Buffer staged_;

  Size rows_ = 0;
  Fr* callers_output_ = nullptr;
  Fr* output_ = nullptr;
};

}  // namespace fftarena::kernels::fk20
