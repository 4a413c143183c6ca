# SPDX-License-Identifier: MIT
# For add_subdirectory() and FetchContent. unspool's own builds and tests are in the Makefile.
cmake_minimum_required(VERSION 3.21)
project(unspool LANGUAGES C)
include(port/cmake/unspool.cmake)
