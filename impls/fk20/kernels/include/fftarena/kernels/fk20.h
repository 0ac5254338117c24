/* KZG proofs over BLS12-381 by the FK20 method, and Ethereum's cells and proofs (EIP-7594).
 * Nothing here runs in constant time, so do not use it on secrets. It has had no audit.
 *
 * A scalar is 32 bytes, and must be below the group order r. A compressed point is Ethereum's 48
 * bytes. A Jacobian point has the layout of blst_p1: (x / z^2, y / z^3), or infinity if z is 0,
 * with each coordinate multiplied by 2^384, reduced modulo p, and stored as 48 little-endian bytes.
 */

#ifndef FFTARENA_KERNELS_FK20_H
#define FFTARENA_KERNELS_FK20_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size) */

#include <fftarena/kernels/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each operation treats its rows independently. With L = 2 coefficients / cell, or `length` for the
 * stage, w is root^((r - 1) / L). */
enum {
  /* The FFTs over G1 alone: an inverse FFT, the zeroing of its upper half, and a forward FFT. Input
   * and output are Jacobian points, as [L][rows]. */
  FFTARENA_FK20_STAGE = 1,
  /* From little-endian scalars as [rows][coefficients], lowest degree first, to Jacobian points as
   * [L][rows]. Point c is the proof for the coset where X^cell = w^c. */
  FFTARENA_FK20_PROOFS = 2,
  /* c-kzg's compute_cells_and_kzg_proofs. A row of the input is a blob, and a row of the output is
   * an fftarena_fk20_cells_and_proofs. Its plan also serves fftarena_fk20_recover. */
  FFTARENA_FK20_BLOBS = 3,
  /* For fftarena_fk20_verify alone. A row is a cell. It has no tables. It
   * is FFTARENA_UNSUPPORTED in a build without blst, which computes the pairings. */
  FFTARENA_FK20_VERIFY = 4
};

enum {
  FFTARENA_FK20_SCALAR_BYTES = 32,
  FFTARENA_FK20_COMPRESSED_BYTES = 48,
  FFTARENA_FK20_JACOBIAN_BYTES = 144,
  /* 4096 big-endian scalars. */
  FFTARENA_FK20_BLOB_BYTES = 131072,
  FFTARENA_FK20_CELL_BYTES = 2048,
  FFTARENA_FK20_CELLS = 128
};

/* The members have the layouts of c-kzg's Cell[128] and KZGProof[128]. */
typedef struct fftarena_fk20_cells_and_proofs {
  uint8_t cells[FFTARENA_FK20_CELLS][FFTARENA_FK20_CELL_BYTES];
  uint8_t proofs[FFTARENA_FK20_CELLS][FFTARENA_FK20_COMPRESSED_BYTES];
} fftarena_fk20_cells_and_proofs;

/* A field that the operation does not use must be 0. */
typedef struct fftarena_fk20_problem {
  size_t struct_size;
  int backend;
  int operation;
  /* The most rows, blobs or cells that one execution will have: from 1 to 2^24. */
  int64_t max_rows;
  /* For the stage: a power of two from 4 to 4096. */
  int64_t length;
  /* For proofs: powers of two. At most 2^20 coefficients, and L from 4 to 4096. */
  int64_t coefficients;
  int64_t cell;
  /* For the stage and proofs: 5 or 7. The default is Ethereum's 7. */
  int root;
  int reserved;
  /* For all but the stage: the trusted setup's compressed points [tau^i] from i = 0, in host
   * memory. They are c-kzg's g1_monomial_bytes, the LAST block of trusted_setup.txt. The plan reads
   * one for each coefficient, so 4096 for blobs, or 65 for verification, and checks that each is in
   * G1. It does not check that they are the powers of one tau. */
  const void* g1_monomial;
  /* The number of points there. */
  int64_t g1_count;
  /* For verification: 65 or more of the same powers in G2, of 96 bytes each. They are the middle
   * block of trusted_setup.txt. The plan checks that [tau^64] agrees in the two groups. */
  const void* g2_monomial;
  int64_t g2_count;
} fftarena_fk20_problem;

typedef struct fftarena_fk20_tuning {
  size_t struct_size;
  /* A bound on the tables of multiples of the setup's points. Larger tables are faster. For blobs
   * they take 768 KiB times a power of two, or on a GPU 6.75 GiB in place of 6 or 12. The
   * default is 96 MiB on the host, and on a GPU the least of 8 GiB and half of the free memory. */
  int64_t max_table_bytes;
  /* Rows are processed in groups whose workspace is about this at most, or one row at a time. The
   * default is 64 MiB on the host, and on a GPU the least of 2 GiB and 1/8 of the free memory. */
  int64_t max_workspace_bytes;
  /* On the host: 8 for AVX-512 IFMA, or 1 for 64-bit words. The default is 8 where the processor
   * has it. */
  int64_t lanes;
} fftarena_fk20_tuning;

/* An upper bound on the backend memory of a plan made now, with its workspace. It ignores the
 * setup. `options` and `tuning` may be null, here and below. */
fftarena_status fftarena_fk20_estimate(const fftarena_fk20_problem* problem,
                                       const fftarena_options* options,
                                       const fftarena_fk20_tuning* tuning, size_t* bytes);

fftarena_status fftarena_fk20_plan(const fftarena_fk20_problem* problem,
                                   const fftarena_options* options,
                                   const fftarena_fk20_tuning* tuning, fftarena_plan** plan);

/* `rows` is from 0 to max_rows. The arrays must not overlap. On the host they need no alignment,
 * and on a GPU 16 bytes. A GPU also takes pinned host memory. For blobs that is faster than copies
 * before and after the call, since the cells cross to the host while the proofs are computed.
 *
 * A scalar at or above r gives FFTARENA_INVALID_ARGUMENT, and a message that names the first one:
 * from this call on the host, and from the next fftarena_plan_wait on a GPU. The output of a row
 * with such a scalar is meaningless. That of the other rows is right.
 *
 * The stage does not check its points, just as blst's arithmetic does not. A point that is not in
 * G1 or not reduced makes the output of its own row meaningless, and has no other effect. */
fftarena_status fftarena_fk20_execute(fftarena_plan* plan, int64_t rows, const void* input,
                                      void* output, void* stream);

/* c-kzg's recover_cells_and_kzg_proofs, on a plan for FFTARENA_FK20_BLOBS. Every blob has the same
 * `cell_count` cells, from 64 to 128. Their indices are in host memory, below 128 and strictly
 * ascending. `cells` is [rows][cell_count][2048], and `output` is as for blobs.
 *
 * The rules of fftarena_fk20_execute apply. More than 64 cells that are not those of one blob are
 * reported like a scalar at or above r. */
fftarena_status fftarena_fk20_recover(fftarena_plan* plan, int64_t rows, int64_t cell_count,
                                      const uint64_t* cell_indices, const void* cells, void* output,
                                      void* stream);

/* c-kzg's verify_cell_kzg_proof_batch, on a plan for FFTARENA_FK20_VERIFY. Each of the four arrays
 * has `count` entries, from 0 to max_rows, in any order and with any repeats. They are in HOST
 * memory on either backend. The call waits for the stream, so a graph cannot capture it.
 *
 * It sets `is_valid` to 1 if every cell agrees with its commitment and its proof, and to 0 in any
 * other case. A wrong batch passes with a chance of 2^-128, by weights from getrandom. A point that
 * is not in G1, a scalar at or above r, or an index from 128 on also gives
 * FFTARENA_INVALID_ARGUMENT, and a message that names it. */
fftarena_status fftarena_fk20_verify(fftarena_plan* plan, int64_t count, const void* commitments,
                                     const uint64_t* cell_indices, const void* cells,
                                     const void* proofs, int* is_valid, void* stream);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
