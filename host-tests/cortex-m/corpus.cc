// SPDX-License-Identifier: MIT
/* A function for each shape of unwind opcodes. It is compiled and linked, but never run. */
#include <stdarg.h>

extern "C" int callee(...);

struct guard {
	~guard()
	{
		callee(this);
	}
};

/* Keeps @count values of @type alive across calls, in a frame of @size bytes. */
template <typename type, int count, int size> type keep(const type *in)
{
	char local[size];
	type value[count], sum = 0;

#pragma GCC unroll 12
	for (int i = 0; i < count; i++)
		value[i] = in[i];
	callee(local);
#pragma GCC unroll 12
	for (int i = 0; i < count; i++)
		sum = sum * value[i] + callee();
	return sum;
}

#define SIZES(type, count)                                   \
	template type keep<type, count, 4>(const type *);    \
	template type keep<type, count, 250>(const type *);  \
	template type keep<type, count, 500>(const type *);  \
	template type keep<type, count, 1020>(const type *); \
	template type keep<type, count, 70000>(const type *)

SIZES(int, 1);
SIZES(int, 3);
SIZES(int, 5);
SIZES(int, 11);
SIZES(float, 2);
SIZES(float, 12);

int variadic(int count, ...)
{
	va_list args;

	va_start(args, count);
	while (count--)
		callee(va_arg(args, int));
	va_end(args);
	return callee() + 1;
}

struct large {
	int words[6];
};

int split_argument(int first, large rest)
{
	return callee(&rest) + first;
}

int dynamic_frame(unsigned size, float weight)
{
	return callee(__builtin_alloca(size)) + callee() * weight;
}

int aligned_frame(int value)
{
	alignas(64) char line[64];

	return callee(line) + value;
}

int with_destructor(int value)
{
	guard first, second;

	return callee(&first) + value;
}

float with_handler(float a, float b, int c)
{
	char local[700];

	try {
		callee(local);
	} catch (int code) {
		c += callee(code);
	}
	return a * b + c;
}

int early_exit(int *value)
{
	if (!value)
		return 0;
	if (*value > 1)
		return callee(*value);
	return callee() + *value;
}
