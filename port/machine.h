/* SPDX-License-Identifier: MIT */
/*
 * What unspool.mk and CMake ask the preprocessor about a compiler. They follow this file with
 * IS("NAME") under the condition of each arch/NAME/build.list. It is never compiled.
 */
/* clang-format off */
#ifdef __clang__
compiler="clang"
#else
compiler="gcc"
#endif
pointer=__SIZEOF_POINTER__

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define IS(name) arch=name
#else
#define IS(name)
#endif

/*
 * For a refusal: machines that a supported one's compiler can also build for.
 * An underscore stands for a space.
 */
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
machine="a_big-endian_machine"
#elif defined(__arm__)
machine="32-bit_Arm_older_than_Armv7"
#elif defined(__ILP32__) && (defined(__x86_64__) || defined(__aarch64__))
machine="a_64-bit_machine_with_32-bit_pointers"
#endif
