// SPDX-License-Identifier: MIT
/*
 * What FreeRTOS's Cortex-M ports save, in ascending addresses:
 *
 *	ARM_CM0		[EXC_RETURN], r4-r11, hardware frame
 *	ARM_CM3		r4-r11, hardware frame
 *	ARM_CM4F	r4-r11, EXC_RETURN, [s16-s31], hardware frame
 *	ARM_CM33	[PAC keys], [secure context], PSPLIM, EXC_RETURN, r4-r11, [s16-s31],
 *			hardware frame
 */
#define RTOS_SAVED_REGS	      8
#define RTOS_HIGH_FP_REGS     16
#define RTOS_FRAME_LR	      5
#define RTOS_FRAME_XPSR	      7
#define RTOS_MAX_FRAME_AT     16
#define RTOS_NEW_XPSR	      0x01000000U
#define RTOS_EXC_RETURN_FTYPE 0x10U
#define RTOS_MAX_HANDLER_SIZE 160

/*
 * A task that returns leaves a stale LR, so this says that it has no caller. Padding comes first,
 * or the return address of a call at the end of another function could be taken for the sentinel.
 */
/* clang-format off */
__asm__(".pushsection .text.unspool_freertos_task_exit, \"ax\", %progbits\n"
	"	.space	4\n"
	".popsection\n"
	UNSPOOL_ASM(UNSPOOL_THUMB_FUNCTION(unspool_freertos_task_exit); UNSPOOL_CFI_OUTERMOST)
	"	ldr	r0, =.Lunspool_returned\n"
	"	bl	unspool_panic\n"
	UNSPOOL_ASM(UNSPOOL_THUMB_END(unspool_freertos_task_exit))
	".pushsection .rodata.unspool_freertos, \"a\"\n"
	".Lunspool_returned: .asciz \"its function returned\"\n"
	".popsection");
/* clang-format on */

/* A configuration may well define one of these names as the other. */
void xPortPendSVHandler(void) __attribute__((__weak__));
void PendSV_Handler(void) __attribute__((__weak__));

/* Words from the saved SP to the hardware frame, for a task that has not used the FPU. */
static uint8_t frame_at;

/* Version macros do not tell the layouts apart, so this looks at a task that has not run yet. */
static void learn_layout(void)
{
	const volatile StackType_t *context = pxCurrentTCB->pxTopOfStack;
	unsigned n = RTOS_SAVED_REGS;

	while (n < RTOS_MAX_FRAME_AT && context[n + RTOS_FRAME_XPSR] != RTOS_NEW_XPSR)
		n++;
	frame_at = (uint8_t)n;
	unspool_freertos_sentinel = context[n + RTOS_FRAME_LR];
}

static bool load_context(const TCB_t *tcb, struct unspool_regs *regs)
{
	const uint32_t *frame = (const uint32_t *)(unspool_addr)tcb->pxTopOfStack + frame_at;
	const uint32_t *r4 = frame - RTOS_SAVED_REGS, *saved_code = r4 - 1;
	uint32_t code = UNSPOOL_RTOS_EXC_RETURN;

	if (frame_at != RTOS_SAVED_REGS &&
	    unspool_rtos_check(saved_code, 4 + 4 * RTOS_SAVED_REGS)) {
#if __ARM_ARCH == 7
		saved_code = frame - 1;
		r4--;
#endif
		code = *saved_code;
		if (!(code & RTOS_EXC_RETURN_FTYPE))
			frame += RTOS_HIGH_FP_REGS;
	}
	return unspool_rtos_context(regs, r4, frame, code);
}

/* Is this a BL to @target? Armv7-M reference manual, A7.7.18. The low 22 bits will do. */
static bool is_call_to(const uint16_t *half, unspool_addr target)
{
	uint32_t offset = target - (unspool_addr)(half + 2);

	return (half[0] & 0xfbff) == (0xf000 | (offset >> 12 & 0x3ff)) &&
	       (half[1] & 0xd7ff) == (0xd000 | (offset >> 1 & 0x7ff));
}

static void find_switches(struct unspool_stub *stub)
{
	void (*handler)(void) = xPortPendSVHandler ? xPortPendSVHandler : PendSV_Handler;
	const uint16_t *half = (const uint16_t *)((unspool_addr)handler & ~1U);

	for (unsigned n = 0; handler && n < RTOS_MAX_HANDLER_SIZE / 2; n++, half++) {
		if (is_call_to(half, (unspool_addr)vTaskSwitchContext)) {
			stub->range.start = (unspool_addr)half;
			stub->range.end = (unspool_addr)(half + 2);
			return;
		}
	}
}

/* Nothing tells PendSV from an interrupt that has saved no context. A record has PSP anyway. */
#define RTOS_MAY_BE_IN_SWITCH 0

static bool is_in_switch(const TCB_t *tcb)
{
	(void)tcb;
	return false;
}
