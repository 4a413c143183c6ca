// SPDX-License-Identifier: MIT
/* Prebuilt code, whose CFI is in .debug_frame or nowhere. */
#include "kernel.h"
#include "workload.h"

#if BOARD_HAS_LIBC
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);
size_t strlen(const char *text);
int snprintf(char *to, size_t size, const char *format, ...);
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static TRACED void strings(void)
{
	static char text[72], copy[72];

	memset(text, 'a', opaque(70));
	memcpy(copy, text, opaque(70));
	memcpy(copy + 1, text + 2, opaque(11));
	CHECK(strlen(copy) == 70);
	CHECK(snprintf(text, sizeof(text), "%d %s %x", (int)opaque(42), "ab", 255U) == 8);
}

static TRACED void sorting(void)
{
	int numbers[] = { 5, 3, 9, 1, 7, 2, 8, 6 };

	qsort(numbers, sizeof(numbers) / sizeof(numbers[0]), sizeof(numbers[0]), compare);
	CHECK(numbers[0] == 1 && numbers[7] == 9);
}

static TRACED void arithmetic(void)
{
	volatile int64_t large = -1234567890123, divisor = 98765;
	volatile double x = 1.5, y = 0.25;
	volatile float z = 3.0F;

	CHECK(large / divisor == -12500054);
	CHECK((uint64_t)-large % (uint64_t)divisor == 56813);
	CHECK((int)((x + y) * x / y) == 10);
	CHECK((int)(z * z + z) == 12);
}
#endif

void workload_libc(void)
{
#if BOARD_HAS_LIBC
	strings();
	sorting();
	arithmetic();
#endif
}
