#include "impls/fk20/kernels/blob_coder.hpp"

namespace fftarena::kernels::fk20 {
namespace {

constexpr Size output_pitch = bytes_for<Fr>(output_elements);

}  // namespace

BlobCoder::BlobCoder(Launcher& launcher, Size max_rows)
    : launcher_(launcher),
      twists_(Buffer::copy_of(launcher.context, roots_of_unity(blob::root, extended_elements))),
      values_(Buffer::scratch(launcher.context, bytes_for<Fr>(max_rows * blob::elements))),
      proofs_(Buffer::scratch(launcher.context, bytes_for<Jacobian>(max_rows * blob::proofs))),
      staged_(Buffer::scratch(launcher.context, link_ != nullptr ? max_rows * output_pitch : 0)) {}

Fr* BlobCoder::begin(Fr* output, Size rows) {
  rows_ = rows;
  callers_output_ = output;
  output_ = link_ != nullptr && link_->is_on_host(output) ? staged_.data<Fr>() : output;
  return output_;
}

const Fr* BlobCoder::read(const Fr* blobs, Size stride, InvalidIndex invalid) const {
  if (link_ != nullptr && blobs != output_ && link_->is_on_host(blobs)) {
    link_->copy({output_, output_pitch, blobs, bytes_for<Fr>(stride), bytes_for<Fr>(blob::elements),
                 rows_});
    blobs = output_;
    stride = output_elements;
  }
  Fr* values = values_.data<Fr>();
  launcher_.run(ReadBlobsKernel{blobs, stride, output_, values, scale_, rows_, invalid});
  backward_.from_bit_reversed(values, rows_ * blob::elements);
  return values;
}

void BlobCoder::write_cells() const {
  Fr* values = values_.data<Fr>();
  launcher_.run(ScaleKernel{values, rows_ * blob::elements, twists_.data<Fr>(), blob::elements});
  forward_.to_bit_reversed(values, rows_ * blob::elements);
  launcher_.run(WriteCellsKernel{values, output_, rows_});
  if (output_ != callers_output_) {
    link_->copy_beside(delivery(0, extended_elements));
  }
}

void BlobCoder::write_proofs() const {
  launcher_.run(WriteProofsKernel{proofs(), output_, rows_});
  if (output_ != callers_output_) {
    link_->copy(delivery(extended_elements, output_elements));
  }
}

void BlobCoder::end() const {
  if (output_ != callers_output_) {
    link_->join();
  }
}

Link::Copy BlobCoder::delivery(Size first, Size end) const {
  return {callers_output_ + first,    output_pitch, output_ + first, output_pitch,
          bytes_for<Fr>(end - first), rows_};
}

}  // namespace fftarena::kernels::fk20
