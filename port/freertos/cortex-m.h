/* SPDX-License-Identifier: MIT */
/*
 * What FreeRTOS's Cortex-M ports save, in ascending addresses:
 *
 *	ARM_CM0		[EXC_RETURN], r4-r11, hardware frame
 *	ARM_CM3		r4-r11, hardware frame
 *	ARM_CM4F	r4-r11, EXC_RETURN, [s16-s31], hardware frame
 *	ARM_CM33_NTZ	[PAC keys], PSPLIM, EXC_RETURN, r4-r11, [s16-s31], hardware frame
 */
#define RTOS_SAVED_REGS	       8
#define RTOS_HIGH_FP_REGS      16
#define RTOS_FRAME_LR	       5
#define RTOS_FRAME_WORDS       8
#define RTOS_EXC_RETURN_PREFIX 0xffffff80U
#define RTOS_EXC_RETURN_TASK \
	(RTOS_EXC_RETURN_PREFIX | 0x0cU) /* thread mode, on the process stack */
#define RTOS_EXC_RETURN_FTYPE	0x10U
#define RTOS_EXC_RETURN_DEFAULT 0xfffffffdU
#define RTOS_XPSR_THUMB		0x01000000U
#define RTOS_XPSR_EXCEPTION	0x000001ffU

#define RTOS_MAX_HANDLER_SIZE 160

#if __ARM_ARCH >= 8
#define RTOS_LIFT_STACK_LIMITS "movs r3, #0; msr psplim, r3; msr msplim, r3\n"
#else
#define RTOS_LIFT_STACK_LIMITS ""
#endif

/* clang-format off */
__asm__(UNSPOOL_ASM(UNSPOOL_THUMB_FUNCTION(unspool_freertos_assert))
	"	movs	r1, r0\n"
	"	movs	r0, #0\n"
	"	ldr	r2, =unspool_freertos_panic\n"
	"	bx	r2\n"
	UNSPOOL_ASM(UNSPOOL_THUMB_END(unspool_freertos_assert))

	UNSPOOL_ASM(UNSPOOL_THUMB_FUNCTION(unspool_freertos_panic); UNSPOOL_CFI_OUTERMOST)
	"	cpsid	i\n"
	RTOS_LIFT_STACK_LIMITS
	"	mov	r2, sp\n"
	"	ldr	r3, =unspool_fault_stack_top\n"
	"	mov	sp, r3\n"
	"	push	{r0-r2, lr}\n"
	"	sub	sp, #" UNSPOOL_ASM(RTOS_REGS_ROOM)
	"	mov	r0, sp\n"
	"	bl	unspool_capture_caller\n"
	"	mov	r0, sp\n"
	"	add	r1, sp, #" UNSPOOL_ASM(RTOS_REGS_ROOM)
	"	bl	unspool_freertos_stop\n"
	UNSPOOL_ASM(UNSPOOL_THUMB_END(unspool_freertos_panic)));
/* clang-format on */

/* A configuration may well define one of these names as the other. */
void xPortPendSVHandler(void) __attribute__((__weak__));
void PendSV_Handler(void) __attribute__((__weak__));

static void (*const switch_handlers[])(void) = { xPortPendSVHandler, PendSV_Handler };

/* In words from the saved SP, for a task that has not used the FPU. */
static struct {
	uint8_t r4, exc_return, frame;
	bool has_exc_return;
} saved_at;

/* Whether the two halves at @address are a BL to @target: Armv7-M reference manual, A7.7.18. */
static bool is_call_to(const uint16_t *half, unspool_addr address, unspool_addr target)
{
	uint32_t offset = (target & ~1U) - (address + 4), sign = offset >> 31;
	uint32_t j1 = (~offset >> 23 ^ sign) & 1, j2 = (~offset >> 22 ^ sign) & 1;

	return half[0] == (0xf000 | sign << 10 | (offset >> 12 & 0x3ff)) &&
	       half[1] == (0xd000 | j1 << 13 | j2 << 11 | (offset >> 1 & 0x7ff));
}

static void find_calls(const struct unspool_space *space, unspool_addr handler,
		       struct unspool_range *calls)
{
	unspool_addr at = handler & ~1U;
	uint16_t half[2];

	for (; at < handler + RTOS_MAX_HANDLER_SIZE && unspool_read(space, at, half, sizeof(half));
	     at += sizeof(half[0])) {
		if (is_call_to(half, at, (unspool_addr)vTaskSwitchContext)) {
			calls->start = at;
			calls->end = at + sizeof(half);
			return;
		}
	}
}

static void learn_layout(StackType_t *scratch)
{
	StackType_t *top = scratch + RTOS_PROBE_WORDS;
	const StackType_t *context =
		pxPortInitialiseStack(top,
#if defined(portHAS_STACK_OVERFLOW_CHECKING) && portHAS_STACK_OVERFLOW_CHECKING
				      scratch,
#endif
				      (TaskFunction_t)RTOS_PROBE_PC, (void *)RTOS_PROBE_ARGUMENT);
	size_t count = (size_t)(top - context),
	       frame = index_of(RTOS_PROBE_ARGUMENT, context, count), n;

	if (frame < RTOS_SAVED_REGS || frame + RTOS_FRAME_WORDS > count)
		return;
	for (n = 0; n < frame; n++) {
		if (context[n] >= RTOS_EXC_RETURN_PREFIX) {
			saved_at.exc_return = (uint8_t)n;
			saved_at.has_exc_return = true;
		}
	}
	saved_at.frame = (uint8_t)frame;
	saved_at.r4 = (uint8_t)(frame - RTOS_SAVED_REGS - (saved_at.exc_return == frame - 1));
	unspool_freertos_sentinel = context[frame + RTOS_FRAME_LR];
}

static bool load_context(const struct unspool_space *space, unspool_addr sp,
			 struct unspool_regs *regs)
{
	struct unspool_exception saved;
	unspool_addr code = RTOS_EXC_RETURN_DEFAULT, xpsr;

	if (!saved_at.frame || sp % 4 ||
	    !unspool_read(space, sp + 4U * saved_at.r4, saved.r4_r11, sizeof(saved.r4_r11)) ||
	    (saved_at.has_exc_return && !read_word(space, sp + 4U * saved_at.exc_return, &code)) ||
	    (code & RTOS_EXC_RETURN_TASK) != RTOS_EXC_RETURN_TASK)
		return false;

	saved.exc_return = code;
	saved.psp = sp +
		    4U * (saved_at.frame + (code & RTOS_EXC_RETURN_FTYPE ? 0U : RTOS_HIGH_FP_REGS));
	saved.msp = 0;
	return unspool_regs_from_exception(regs, space, &saved) &&
	       unspool_regs_get(regs, UNSPOOL_REG_XPSR, &xpsr) &&
	       (xpsr & (RTOS_XPSR_THUMB | RTOS_XPSR_EXCEPTION)) == RTOS_XPSR_THUMB;
}

/* Nothing tells PendSV from an interrupt that has saved no context. A record has PSP anyway. */
static bool is_in_handler(unspool_addr task_sp)
{
	(void)task_sp;
	return false;
}

static bool can_be_preempted(void)
{
	uint32_t ipsr, primask, basepri = 0;

	__asm__ __volatile__("mrs %0, ipsr; mrs %1, primask" : "=r"(ipsr), "=r"(primask));
#if __ARM_ARCH_ISA_THUMB >= 2
	__asm__ __volatile__("mrs %0, basepri" : "=r"(basepri));
#endif
	return !(ipsr | primask | basepri);
}
