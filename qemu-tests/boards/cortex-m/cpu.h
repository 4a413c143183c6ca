/* SPDX-License-Identifier: MIT */
/* The processor's registers, written out here so that the tests owe nothing to the library's. */
#ifndef CPU_H
#define CPU_H

#include "truth.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define SYST_CSR  REGISTER(0xe000e010)
#define SYST_RVR  REGISTER(0xe000e014)
#define SYST_CVR  REGISTER(0xe000e018)
#define NVIC_ISER REGISTER(0xe000e100)
#define NVIC_ISPR REGISTER(0xe000e200)
#define NVIC_IPR  REGISTER(0xe000e400)
#define ICSR	  REGISTER(0xe000ed04)
#define VTOR	  REGISTER(0xe000ed08)
#define AIRCR	  REGISTER(0xe000ed0c)
#define CCR	  REGISTER(0xe000ed14)
#define SHPR3	  REGISTER(0xe000ed20)
#define SHCSR	  REGISTER(0xe000ed24)
#define CPACR	  REGISTER(0xe000ed88)
#define FPCCR	  REGISTER(0xe000ef34)

#define SYST_RUN	   7 /* counting processor cycles, with an interrupt */
#define FPCCR_TS	   (1U << 26)
#define ICSR_PENDSTCLR	   (1U << 25)
#define EXC_RETURN_SPSEL   (1U << 2)
#define EXC_RETURN_MODE	   (1U << 3)
#define EXC_RETURN_FTYPE   (1U << 4)
#define EXC_RETURN_TO_TASK 0xfffffffdU
#define XPSR_PADDED	   (1U << 9)
#define XPSR_THUMB	   (1U << 24)
#define XPSR_EXCEPTION	   0x1ffU

#define MPU_CTRL REGISTER(0xe000ed94)
#define MPU_RBAR REGISTER(0xe000ed9c)
#define MPU_RASR REGISTER(0xe000eda0)

#define MPU_ON_WITH_DEFAULT_MAP 5
#define MPU_REGION_0		0x10
#define MPU_NO_ACCESS_256_BYTES 0x1000000f

#define BARRIER() __asm__ __volatile__("dsb\n\tisb" ::: "memory")

struct hardware_frame {
	uint32_t r0, r1, r2, r3, r12, lr, pc, xpsr;
};

UNSPOOL_INLINE const struct hardware_frame *find_frame(uint32_t exc_return, uint32_t msp,
						       uint32_t psp)
{
	return (const struct hardware_frame *)(exc_return & EXC_RETURN_SPSEL ? psp : msp);
}

/* From here on, the frames of this context have room for the FPU's registers. */
UNSPOOL_INLINE void use_fpu(void)
{
#ifdef __ARM_FP
	__asm__ __volatile__("vmov s0, s0" ::: "memory");
#endif
}

/* For the MPU of Armv7-M. */
UNSPOOL_INLINE void forbid_256_bytes(uintptr_t start)
{
	MPU_RBAR = start | MPU_REGION_0;
	MPU_RASR = MPU_NO_ACCESS_256_BYTES;
	MPU_CTRL = MPU_ON_WITH_DEFAULT_MAP;
}

/* The last interrupt that was taken. */
extern volatile uint32_t last_exc_return, last_xpsr;

/* Makes the next level of interrupt pending, to run @handler. */
void pend_interrupt(void (*handler)(void));

/* Called from start.S. */
void board_init(void);
void on_interrupt(uint32_t exc_return, uint32_t msp, uint32_t psp);

/* The handler of SysTick while stepping. It returns the ticks until the next stop, or 0. */
extern uint32_t (*volatile step_handler)(const struct unspool_exception *exception);

#endif
