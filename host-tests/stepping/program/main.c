// SPDX-License-Identifier: MIT
#include <setjmp.h>

#include "program.h"

#define ROUNDS	 10
#define NOINLINE __attribute__((noinline))

volatile unsigned sink;
unsigned pool[64];
double real = 1.25;

static jmp_buf retreat;

NOINLINE unsigned opaque(unsigned value)
{
	sink = value;
	return (sink ^ sink >> 13) * 0x9e3779b1 >> 3;
}

NOINLINE void fill(void *bytes, size_t size)
{
	for (size_t i = 0; i < size && i < 16; i++)
		((volatile unsigned char *)bytes)[i] = (unsigned char)(sink + i);
}

NOINLINE unsigned sum(unsigned count, ...)
{
	unsigned total = 0;
	va_list list;

	va_start(list, count);
	while (count--)
		total += va_arg(list, unsigned);
	va_end(list);
	return total;
}

NOINLINE struct record make_record(unsigned value)
{
	return (struct record){ { value, opaque(value), 3, 4, sink } };
}

NOINLINE unsigned use_record(unsigned value, struct record record)
{
	fill(&record, 4);
	return record.words[value % 7];
}

NOINLINE void rarely(unsigned value)
{
	sink = value;
}

/* It never returns, so a compiler may use preserved registers here without saving them. */
NOINLINE void give_up(unsigned a, unsigned b)
{
	unsigned c = opaque(a), d = opaque(b);

	sink = opaque(c + d) + a * b + c * d;
	longjmp(retreat, 1);
}

static NOINLINE void try_one(unsigned which, unsigned argument)
{
	if (!setjmp(retreat))
		sink = call_generated(which, argument);
}

int main(void)
{
	for (unsigned i = 0; i < ROUNDS * generated_functions; i++)
		try_one(i / ROUNDS, opaque(i));
	if (!setjmp(retreat))
		give_up(1, 2);
	use_c_library();
	if (use_cxx_library)
		use_cxx_library();
	return 0;
}
