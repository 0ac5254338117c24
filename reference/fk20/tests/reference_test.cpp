#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "reference/fk20/pairings.hpp"

namespace fftarena::reference::fk20 {
namespace {

Scalars some_scalars(Index count, std::uint64_t seed) {
  return powers(Scalar(seed + 11).inverse(), count);
}

blst_p1_affine affine(const Scalar& k) {
  blst_p1_affine point;
  REQUIRE(decompress(compress(times_generator(k)), point) == nullptr);
  return point;
}

Powers powers_of(const Scalar& secret, Index count) {
  Powers result;
  for (const Scalar& power : powers(secret, count)) {
    result.g1.push_back(affine(power));
    REQUIRE(decompress(compress(times_g2_generator(power)), result.g2.emplace_back()) == nullptr);
  }
  return result;
}

TEST_CASE("The stage is its two sums") {
  const Index length = GENERATE(4, 32);
  const int root = GENERATE(5, 7);
  const Scalars w = powers(root_of_unity(root, length), length);
  REQUIRE(w[length / 2] + 1 == 0);
  const Scalars row = some_scalars(length, 1);
  Scalars expected(length);
  for (Index k = 0; k < length; ++k) {
    for (Index t = 0; t < length / 2; ++t) {
      for (Index j = 0; j < length; ++j) {
        expected[k] = expected[k] + w[(k + length - j) * t % length] * row[j];
      }
    }
    expected[k] = expected[k] * Scalar(length).inverse();
  }
  CHECK(Stage(length, root)(row) == expected);
}

TEST_CASE("The quotients are those of long division") {
  const Index cell = GENERATE(1, 4, 8);
  const Cosets cosets(16, cell, 5);
  const Scalar secret = 12345;
  const Scalars found = cosets.quotients(some_scalars(16, 2), secret);
  for (Index c = 0; c < cosets.count; ++c) {
    Scalars rest = some_scalars(16, 2);
    Scalar quotient;
    for (Index i = 15; i >= cell; --i) {
      quotient = quotient * secret + rest[i];
      rest[i - cell] = rest[i - cell] + rest[i] * cosets.dft.points[c];
    }
    CHECK(found[c] == quotient);
  }
}

TEST_CASE("A blob's cells are its polynomial's values") {
  const BlobCode code;
  const Scalars blob = some_scalars(4096, 3);
  const Scalars polynomial = code.polynomial(blob);
  const Scalars cells = code.cells(polynomial);
  CHECK(Scalars(cells.begin(), cells.begin() + 4096) == blob);
  const Scalars w = powers(root_of_unity(7, 8192), 8192);
  for (const auto& [slot, exponent] : {std::pair{1, 4096}, {4096, 1}, {4099, 6145}}) {
    Scalar value;
    for (Index i = 4095; i >= 0; --i) {
      value = value * w[exponent] + polynomial[i];
    }
    CHECK(cells[slot] == value);
  }
}

TEST_CASE("The table gives the generator's multiples") {
  for (const Scalar& k : {Scalar(0), Scalar(1), Scalar(0) - 1, Scalar(3).inverse()}) {
    blst_p1 expected;
    blst_p1_mult(&expected, blst_p1_generator(), k.little_endian().data(), 255);
    CHECK(compress(rescaled(times_generator(k), 77)) == compress(expected));
  }
}

TEST_CASE("A sum takes equal, opposite and infinite points") {
  const Index count = GENERATE(1, 2, 5, 40, 300);
  const Scalars logs{1, 0, 1, Scalar(0) - 1, 1};
  for (const Scalars& weights : {Scalars(count, 1), some_scalars(count, 4)}) {
    std::vector<blst_p1_affine> points;
    Scalar expected;
    for (Index i = 0; i < count; ++i) {
      points.push_back(affine(logs[i % 5]));
      expected = expected + logs[i % 5] * weights[i];
    }
    CHECK(compress(combine(points, weights)) == compress(times_generator(expected)));
  }
}

TEST_CASE("The pairings find any one wrong proof") {
  const Scalar secret = 987654321;
  const Powers setup = powers_of(secret, 8);
  const Cosets cosets(8, 4, 7);
  const std::vector polynomials{some_scalars(8, 5), Scalars(8), some_scalars(8, 6)};
  std::vector<blst_p1_affine> proofs;
  for (const Scalars& polynomial : polynomials) {
    for (const Scalar& quotient : cosets.quotients(polynomial, secret)) {
      proofs.push_back(affine(quotient));
    }
  }
  CHECK(first_wrong_proof(setup, cosets, polynomials, proofs, 1) == std::nullopt);
  for (Index i = 0; i < std::ssize(proofs); ++i) {
    auto spoilt = proofs;
    spoilt[i] = affine(9);
    CHECK(first_wrong_proof(setup, cosets, polynomials, spoilt, 1) == i);
  }
}

TEST_CASE("The pairings find a point that is no power of the secret") {
  Powers setup = powers_of(55555, 9);
  CHECK(first_stray_g1(setup, 1) == std::nullopt);
  CHECK(first_stray_g2(setup, 1) == std::nullopt);
  setup.g2[4] = setup.g2[5];
  CHECK(first_stray_g2(setup, 1) == 4);
  setup.g1[8] = setup.g1[2];
  CHECK(first_stray_g1(setup, 1) == 8);
}

}  // namespace
}  // namespace fftarena::reference::fk20
