cmake_minimum_required(VERSION 3.25)
project(radix2 LANGUAGES CXX)

find_package(fftarena REQUIRED)
fftarena_add_plugin(radix2 radix2.cpp)
