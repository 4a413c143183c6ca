/* SPDX-License-Identifier: MIT */
/* The program that is stepped: what its generated part uses, and what main() calls. */
#ifndef STEPPING_PROGRAM_H
#define STEPPING_PROGRAM_H

#include <stdarg.h>
#include <stddef.h>

typedef unsigned long long wide;

struct record {
	unsigned words[7];
};

extern volatile unsigned sink;
extern unsigned pool[64];
extern double real;

unsigned opaque(unsigned value);
void fill(void *bytes, size_t size);
unsigned sum(unsigned count, ...);
struct record make_record(unsigned value);
unsigned use_record(unsigned value, struct record record);
__attribute__((cold)) void rarely(unsigned value);
__attribute__((noreturn)) void give_up(unsigned a, unsigned b);

extern const unsigned generated_functions;
unsigned call_generated(unsigned which, unsigned a);

void use_c_library(void);
__attribute__((weak)) void use_cxx_library(void);

#endif
