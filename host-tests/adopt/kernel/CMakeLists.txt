# SPDX-License-Identifier: MIT
# With unspool::unspool alone, and so with .eh_frame and the linker fragment.
cmake_minimum_required(VERSION 3.21)
project(kernel C ASM)
add_compile_options(-ffreestanding -fno-pie -mno-red-zone -fasynchronous-unwind-tables)
add_subdirectory(unspool)

add_library(disk STATIC disk.c)
target_link_libraries(disk PRIVATE unspool::unspool)
add_executable(kernel.elf boot.S main.c port.c)
target_link_libraries(kernel.elf PRIVATE disk unspool::unspool)
target_link_options(kernel.elf PRIVATE -nostdlib -static -T "${CMAKE_SOURCE_DIR}/kernel.ld")
