/* SPDX-License-Identifier: MIT */
/*
 * RV32 has the layout of today's FreeRTOS. RV64 has that of V10.4, with two registers of a chip's
 * own. Slots count from the saved SP, where mepc is.
 */
#if __riscv_xlen == 32
#define SLOT_STATUS 1
#define SLOT_RA	    2
#define SLOTS	    31
#else
#define SLOT_RA	    3
#define SLOT_STATUS 31
#define SLOTS	    32
#endif
#define SLOT_X(n) (SLOT_RA + (n) - 4)

#define configISR_STACK_SIZE_WORDS 1024

#ifndef __ASSEMBLER__
uintptr_t *pxPortInitialiseStack(uintptr_t *top, void (*entry)(void *), void *argument);
#define NEW_CONTEXT(limit, ...) pxPortInitialiseStack(__VA_ARGS__)

#define YIELD()	   __asm__ __volatile__("ecall" ::: "memory")
#define use_fpu()  ((void)0)
#define KERNEL_RAM UNSPOOL_RANGE(0x80000000, 0x80800000)

/* Called from switch.S. */
void on_software_interrupt(void);
uintptr_t sort_trap(void);
#endif
