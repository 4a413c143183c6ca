// SPDX-License-Identifier: MIT
/* Start-up code and system calls for newlib and picolibc. The emulator loads data and sets SP. */
#include <stddef.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the names that the libraries call. */
int main(void);
void __libc_init_array(void);
void _start(void), _init(void), _fini(void), _exit(int status);
void *sbrk(ptrdiff_t size), *_sbrk(ptrdiff_t size);

void *__dso_handle;

#define KEPT __attribute__((used, noinline))

KEPT void _start(void)
{
#ifdef __riscv
	static long long thread[128];

	__asm__ volatile(".option push; .option norelax; .weak __global_pointer$\n"
			 "1: auipc gp, %%pcrel_hi(__global_pointer$); addi gp, gp, %%pcrel_lo(1b)\n"
			 ".option pop" ::
				 : "memory");
	__asm__ volatile("mv tp, %0" : : "r"(thread) : "memory");
#endif
	__libc_init_array();
	exit(main());
}

KEPT void _init(void)
{
}

KEPT void _fini(void)
{
}

KEPT void _exit(int status)
{
	for (;;)
		__asm__ volatile("" : : "r"(status));
}

KEPT void *_sbrk(ptrdiff_t size)
{
	static _Alignas(16) char heap[0x80000];
	static size_t used;

	if (used + size > sizeof(heap))
		return (void *)-1; /* NOLINT(performance-no-int-to-ptr) */
	used += size;
	return heap + used - size;
}

KEPT void *sbrk(ptrdiff_t size)
{
	return _sbrk(size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
