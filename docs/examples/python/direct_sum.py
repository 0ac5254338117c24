"""A CUDA kernel as a variant, through CuPy: the DFT by its definition, a thread for each output.

fftarena run fft '64*4096' --precision f32 --plugin direct_sum.py --variant direct-sum,cufft
"""

from typing import Any

import cupy

import fftarena
from fftarena.suites.fft import Problem

SOURCE = r"""
extern "C" __global__ void direct_sum(const float2* x, float2* y, int n, int sign) {
  const long long row = (long long)blockIdx.x * n;
  const int k = threadIdx.x;
  double re = 0, im = 0;
  for (int j = 0; j < n; ++j) {
    double s, c;
    sincospi(2.0 * sign * (j * k % n) / n, &s, &c);
    re += x[row + j].x * c - x[row + j].y * s;
    im += x[row + j].x * s + x[row + j].y * c;
  }
  y[row + k] = make_float2(re, im);
}
"""


@fftarena.variant("fft", name="direct-sum", device="cuda")
class DirectSum:
    """The DFT's definition, summed in double precision"""

    def __init__(self, problem: Problem) -> None:
        if problem.real or problem.in_place or problem.dtype != "complex64":
            raise fftarena.Unsupported("it takes complex data in f32, out of place")
        if len(problem.shape) > 1 or problem.shape[0] > 256:
            raise fftarena.Unsupported("it takes one axis, of up to 256 points")
        (self.length,) = problem.shape
        self.scalars = (cupy.int32(self.length), cupy.int32(problem.sign))
        self.kernel = cupy.RawKernel(SOURCE, "direct_sum")
        self.kernel.compile()

    def __call__(self, x: Any, out: Any) -> None:
        if not (x.flags.c_contiguous and out.flags.c_contiguous):
            raise fftarena.Unsupported("it takes contiguous arrays")
        self.kernel((x.size // self.length,), (self.length,), (x, out, *self.scalars))
