/* Computes a blob's cells and proofs, and checks those that are known without any arithmetic. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fftarena/kernels/fk20.h>

enum { ELEMENTS = 4096, SCALAR = FFTARENA_FK20_SCALAR_BYTES };
enum { POINT = FFTARENA_FK20_COMPRESSED_BYTES };

static const char generator[] =
    "\x97\xf1\xd3\xa7\x31\x97\xd7\x94\x26\x95\x63\x8c\x4f\xa9\xac\x0f"
    "\xc3\x68\x8c\x4f\x97\x74\xb9\x05\xa1\x4e\x3a\x3f\x17\x1b\xac\x58"
    "\x6c\x55\xe8\x3f\xf9\x7a\x1a\xef\xfb\x3a\xf0\x0a\xdb\x22\xc6\xbb";
static const char minus_one[] =
    "\x73\xed\xa7\x53\x29\x9d\x7d\x48\x33\x39\xd8\x08\x09\xa1\xd8\x05"
    "\x53\xbd\xa4\x02\xff\xfe\x5b\xfe\xff\xff\xff\xff\x00\x00\x00\x00";

static void check(fftarena_status status) {
  if (status != FFTARENA_SUCCESS) {
    fprintf(stderr, "%s\n", fftarena_last_error());
    exit(1);
  }
}

int main(void) {
  static uint8_t setup[ELEMENTS][POINT], blob[ELEMENTS][SCALAR];
  static fftarena_fk20_cells_and_proofs result;

  /* An INSECURE setup, for the secret 0: the generator G, and then points at infinity. A real
   * program reads the last 4096 points of Ethereum's trusted_setup.txt instead. */
  memcpy(setup[0], generator, POINT);
  for (int i = 1; i < ELEMENTS; ++i) {
    setup[i][0] = 0xc0;
  }
  /* The blob of X^2048 is 1 in its first half, and -1 in its second. */
  for (int i = 0; i < ELEMENTS / 2; ++i) {
    blob[i][SCALAR - 1] = 1;
    memcpy(blob[ELEMENTS / 2 + i], minus_one, SCALAR);
  }

  const fftarena_fk20_problem problem = {.struct_size = sizeof problem,
                                         .backend = FFTARENA_HOST,
                                         .operation = FFTARENA_FK20_BLOBS,
                                         .max_rows = 1,
                                         .g1_monomial = setup,
                                         .g1_count = ELEMENTS};
  fftarena_plan* plan = NULL;
  check(fftarena_fk20_plan(&problem, NULL, NULL, &plan));
  check(fftarena_fk20_execute(plan, 1, blob, &result, NULL));
  fftarena_plan_destroy(plan);

  /* The first 64 cells are the blob. The proof of the cell where X^64 = c is c^31 G, and the first
   * two cells have c = 1 and c = -1. One bit tells a compressed point from its negative. */
  const int is_right = memcmp(result.cells, blob, sizeof blob) == 0 &&
                       memcmp(result.proofs[0], generator, POINT) == 0 &&
                       result.proofs[1][0] == (result.proofs[0][0] ^ 0x20) &&
                       memcmp(result.proofs[1] + 1, generator + 1, POINT - 1) == 0;
  printf("the cells and proofs are %s\n", is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
}
