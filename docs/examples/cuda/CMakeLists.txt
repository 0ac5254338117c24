cmake_minimum_required(VERSION 3.25)
project(direct_sum LANGUAGES CXX CUDA)

find_package(fftarena REQUIRED)
fftarena_add_plugin(direct_sum direct_sum.cu)
