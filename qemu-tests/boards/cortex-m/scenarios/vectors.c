// SPDX-License-Identifier: MIT
/* More for the test that stops at every instruction: MVE, and the loops of Armv8.1-M. */
#include "kernel.h"
#include "step.h"

#ifdef __ARM_FEATURE_MVE

#define SAMPLES 20

static int16_t samples[SAMPLES];

/* But for one bit, a widening load through r5 is encoded as a VPOP is. */
static TRACED void widen(const int16_t *from)
{
	register const int16_t *at __asm__("r5") = from;

	__asm__ volatile("vldrh.s32 q3, [%0], #8\n\t"
			 "vldrh.s32 q3, [%0], #8"
			 : "+r"(at)
			 :
			 : "q3", "r4", "lr", "memory");
}

/* The loop counts in LR, and the sums and shifts write pairs of saved registers. */
static TRACED uint32_t sum_squares(const int16_t *from, uint32_t count)
{
	uint32_t low;

	__asm__ volatile("movs r4, #0\n\t"
			 "movs r5, #0\n\t"
			 "wlstp.16 lr, %[count], 2f\n"
			 "1:\tvldrh.u16 q4, [%[from]], #16\n\t"
			 "vmlaldava.s16 r4, r5, q4, q4\n\t"
			 "letp lr, 1b\n"
			 "2:\tasrl r4, r5, #1\n\t"
			 "vpt.i32 ne, q4, zr\n\t"
			 "vaddvat.s32 r4, q4\n\t"
			 "mov %[low], r4"
			 : [low] "=r"(low), [from] "+r"(from)
			 : [count] "r"(count)
			 : "q4", "r4", "r5", "lr", "cc", "memory");
	return low;
}

/* Left to the compiler, which may make a vector loop of it. */
static TRACED void scale(int16_t *to, uint32_t count, int16_t factor)
{
	for (uint32_t i = 0; i < count; i++)
		to[i] = (int16_t)(to[i] * factor + 1);
}

void board_workload(void)
{
	scale(samples, opaque(SAMPLES), (int16_t)opaque(3));
	widen(samples);
	opaque(sum_squares(samples, opaque(SAMPLES)));
}

#endif
