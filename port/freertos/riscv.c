// SPDX-License-Identifier: MIT
/*
 * What FreeRTOS's RISC-V port saves, in ascending addresses:
 *
 *	to V11.2	mepc, [chip's], x1, x5-x31, [critical nesting], mstatus
 *	since		mepc, [chip's], mstatus, [vector], [FPU], x1, x5-x31, critical nesting
 */

/* Version macros do not tell the layouts apart, so the port is asked to make a task of these. */
#define RTOS_PROBE_PC	    0x13572468U
#define RTOS_PROBE_ARGUMENT 0x24681357U
#define RTOS_PROBE_WORDS    80

#ifdef __riscv_32e
#define RTOS_LAST_SAVED_REG 15
#else
#define RTOS_LAST_SAVED_REG 31
#endif

#define RTOS_SLOTS_FROM_RA(reg) ((reg) - UNSPOOL_REG_T0 + 1)
#define RTOS_FPU_REGS		33 /* with fcsr */
#define RTOS_VECTOR_REGS	32
#define RTOS_VECTOR_CSRS	4

#define RTOS_STATUS_MIE	      0x0008
#define RTOS_STATUS_NEW_TASK  0x1880 /* MPP and MPIE */
#define RTOS_STATUS_MPP	      0x1800
#define RTOS_STATUS_VS	      0x0600 /* both bits mean dirty */
#define RTOS_STATUS_VS_CLEAN  0x0400
#define RTOS_STATUS_FS	      0x6000
#define RTOS_STATUS_FS_CLEAN  0x4000
#define RTOS_CAUSE_CODE	      0x3ff
#define RTOS_CAUSE_ECALL      11
#define RTOS_MRET	      0x30200073U
#define RTOS_MAX_HANDLER_SIZE 2048

__attribute__((__used__)) StackType_t unspool_freertos_first_task;
void unspool_freertos_first_entry(void);

/* clang-format off */
#define RTOS_EXPANDED(macro) UNSPOOL_TEXT(macro)
#define RTOS_STORE(reg, offset) UNSPOOL_ASM(UNSPOOL_STORE_WORD reg, offset(sp))

__asm__(".pushsection .text.unspool_freertos, \"ax\", @progbits\n"

	/*
	 * FreeRTOS's handler would trust SP, and for a fault in an interrupt it would overwrite both
	 * the interrupt's frames and the task's saved SP. So a fault never gets there.
	 */
	".balign 64\n"
	UNSPOOL_ASM(UNSPOOL_FUNCTION(unspool_freertos_trap); UNSPOOL_CFI_OUTERMOST)
	"	csrw	mscratch, t0\n"
	"	csrr	t0, mcause\n"
	"	bltz	t0, 1f\n"
	"	andi	t0, t0, " UNSPOOL_ASM(RTOS_CAUSE_CODE)
	"	addi	t0, t0, -" UNSPOOL_ASM(RTOS_CAUSE_ECALL)
	"	bnez	t0, 2f\n"
	"1:	csrr	t0, mscratch\n"
	"	j	freertos_risc_v_trap_handler\n"
	"2:	csrr	t0, mscratch\n"
	"	csrw	mscratch, sp\n"
	"	la	sp, unspool_fault_stack_top\n"
	"	addi	sp, sp, -" UNSPOOL_ASM(UNSPOOL_TRAP_SIZE)
	"	andi	sp, sp, -16\n"
	"	.irp	n, " UNSPOOL_ASM(UNSPOOL_TRAP_TEMPORARIES, UNSPOOL_TRAP_REGS)
	"	" RTOS_EXPANDED(UNSPOOL_STORE_WORD) " x\\n, \\n * " RTOS_EXPANDED(UNSPOOL_ADDR_SIZE) "(sp)\n"
	"	.endr\n"
	"	csrr	t0, mscratch\n"	RTOS_STORE(t0, UNSPOOL_TRAP_X(UNSPOOL_REG_SP))
	"	csrr	t0, mepc\n"	RTOS_STORE(t0, UNSPOOL_TRAP_PC)
	"	csrr	t0, mstatus\n"	RTOS_STORE(t0, UNSPOOL_TRAP_STATUS)
	"	csrr	t0, mcause\n"	RTOS_STORE(t0, UNSPOOL_TRAP_CAUSE)
	"	csrr	t0, mtval\n"	RTOS_STORE(t0, UNSPOOL_TRAP_TVAL)
	"	mv	a0, sp\n"
	"	call	unspool_panic_trap\n"
	UNSPOOL_ASM(UNSPOOL_END(unspool_freertos_trap))

	/* A library that was built for no image does not know the mode, and so masks nothing. */
	UNSPOOL_ASM(UNSPOOL_FUNCTION(unspool_freertos_panic))
	"	csrci	mstatus, " UNSPOOL_ASM(RTOS_STATUS_MIE)
	"	tail	unspool_panic\n"
	UNSPOOL_ASM(UNSPOOL_END(unspool_freertos_panic))

	/* The port starts its first task with ra pointing at that task. Give it what the rest get. */
	UNSPOOL_ASM(UNSPOOL_FUNCTION(unspool_freertos_first_entry); UNSPOOL_CFI_OUTERMOST)
	UNSPOOL_ASM(UNSPOOL_LOAD_WORD ra, unspool_freertos_sentinel)
	UNSPOOL_ASM(UNSPOOL_LOAD_WORD t1, unspool_freertos_first_task)
	"	jr	t1\n"
	UNSPOOL_ASM(UNSPOOL_END(unspool_freertos_first_entry))

	/* No call comes just before it, so no true return address can be taken for the sentinel. */
	UNSPOOL_ASM(UNSPOOL_FUNCTION(unspool_freertos_task_exit); UNSPOOL_CFI_OUTERMOST)
	"	la	a0, 1f\n"
	"	call	unspool_freertos_panic\n"
	UNSPOOL_ASM(UNSPOOL_END(unspool_freertos_task_exit))
	".section .rodata.unspool_freertos, \"a\"\n"
	"1:	.asciz	\"its function returned\"\n"
	".popsection");
/* clang-format on */

/* The last three are for a vectored mtvec, since V10.5. */
void freertos_risc_v_trap_handler(void) __attribute__((__weak__));
void freertos_risc_v_exception_handler(void) __attribute__((__weak__));
void freertos_risc_v_interrupt_handler(void) __attribute__((__weak__));
void freertos_risc_v_mtimer_interrupt_handler(void) __attribute__((__weak__));

/* Were it not volatile, clang would fetch each from a GOT, which few linker scripts place. */
static void (*const volatile switch_handlers[])(void) = {
	freertos_risc_v_trap_handler,
	freertos_risc_v_exception_handler,
	freertos_risc_v_interrupt_handler,
	freertos_risc_v_mtimer_interrupt_handler,
};

/* In words from the saved SP, for a task whose FPU and vector registers are not dirty. */
static struct {
	uint8_t status, ra, end;
	uint16_t fpu_size, vector_size; /* in bytes */
} saved_at;

/* Each handler ends with its only MRET. */
static void find_switches(struct unspool_stub *stubs)
{
	for (size_t n = 0; n < UNSPOOL_FREERTOS_STUBS; n++) {
		const uint16_t *start = (const uint16_t *)(unspool_addr)switch_handlers[n];

		for (size_t at = 0; start && at < RTOS_MAX_HANDLER_SIZE / 2; at++) {
			if ((start[at] | (uint32_t)start[at + 1] << 16) == RTOS_MRET) {
				stubs[n].range.start = (unspool_addr)start;
				stubs[n].range.end = (unspool_addr)(start + at);
				break;
			}
		}
	}
}

/* A port that saves a unit's registers gives each new task the state "clean". Others copy ours. */
static void learn_units(unspool_addr status)
{
#ifdef __riscv_flen
	if ((status & RTOS_STATUS_FS) == RTOS_STATUS_FS_CLEAN)
		saved_at.fpu_size = RTOS_FPU_REGS * __riscv_flen / 8;
#endif
#ifdef __riscv_vector
	if ((status & RTOS_STATUS_VS) == RTOS_STATUS_VS_CLEAN) {
		unspool_addr vlenb;

		__asm__ __volatile__("csrr %0, vlenb" : "=r"(vlenb));
		saved_at.vector_size =
			(uint16_t)(RTOS_VECTOR_REGS * vlenb + RTOS_VECTOR_CSRS * sizeof(vlenb));
	}
#endif
	(void)status;
}

static void redirect_first_task(void)
{
	volatile StackType_t *pc = pxCurrentTCB->pxTopOfStack;

	unspool_freertos_first_task = *pc;
	*pc = (StackType_t)unspool_freertos_first_entry;
}

static void learn_layout(void)
{
	volatile StackType_t scratch[RTOS_PROBE_WORDS] __attribute__((__aligned__(16)));
	StackType_t *top = (StackType_t *)(unspool_addr)scratch + RTOS_PROBE_WORDS;
	const StackType_t *context;
	unspool_addr status;
	size_t count, a0 = 0, ra, n;

	for (n = 0; n < RTOS_PROBE_WORDS; n++)
		scratch[n] = 0;
	__asm__ __volatile__("csrrs %0, mstatus, %1"
			     : "=r"(status)
			     : "r"(RTOS_STATUS_FS | RTOS_STATUS_VS)
			     : "memory");
	context = pxPortInitialiseStack(top, (TaskFunction_t)RTOS_PROBE_PC,
					(void *)RTOS_PROBE_ARGUMENT);
	count = (size_t)(top - context);
	while (a0 < count && context[a0] != RTOS_PROBE_ARGUMENT)
		a0++;
	ra = a0 - RTOS_SLOTS_FROM_RA(UNSPOOL_REG_A0);

	for (n = 1; context[0] == RTOS_PROBE_PC && a0 < count && ra < a0 && n < count; n++) {
		if (n == ra || n == a0 ||
		    (context[n] & RTOS_STATUS_NEW_TASK) != RTOS_STATUS_NEW_TASK)
			continue;
		saved_at.status = (uint8_t)n;
		saved_at.ra = (uint8_t)ra;
		saved_at.end = (uint8_t)count;
		if (n < ra)
			learn_units(context[n]);
		unspool_freertos_sentinel = context[ra];
		redirect_first_task();
		break;
	}
	__asm__ __volatile__("csrw mstatus, %0" : : "r"(status) : "memory");
}

static bool load_context(const TCB_t *tcb, struct unspool_regs *regs)
{
	const size_t size = saved_at.end * sizeof(unspool_addr);
	unspool_addr sp = (unspool_addr)tcb->pxTopOfStack, status;
	const unspool_addr *context = unspool_rtos_check((const void *)sp, size), *slot;

	unspool_regs_clear(regs);
	unspool_regs_set(regs, UNSPOOL_REG_SP, sp);
	if (!size || !context)
		return false;
	status = context[saved_at.status];
	if ((status & RTOS_STATUS_FS) == RTOS_STATUS_FS)
		sp += saved_at.fpu_size;
	if ((status & RTOS_STATUS_VS) == RTOS_STATUS_VS)
		sp += saved_at.vector_size;
	slot = unspool_rtos_check((const void *)sp, size);
	if (!slot || (status & RTOS_STATUS_MPP) != RTOS_STATUS_MPP)
		return false;

	unspool_regs_set_pc(regs, context[0], true);
	unspool_regs_set(regs, UNSPOOL_REG_SP, sp + size);
	slot += saved_at.ra;
	unspool_regs_set(regs, UNSPOOL_REG_RA, *slot++);
	for (unsigned reg = UNSPOOL_REG_T0; reg <= RTOS_LAST_SAVED_REG; reg++)
		unspool_regs_set(regs, reg, *slot++);
	return true;
}

#define RTOS_MAY_BE_IN_SWITCH 1

/* Where the port takes its interrupt stack from the linker script, only the top is known. */
#ifdef configISR_STACK_SIZE_WORDS
#define RTOS_ISR_STACK_SIZE (((configISR_STACK_SIZE_WORDS) & ~15U) * sizeof(StackType_t))
#else
#define RTOS_SWITCH_IS_A_GUESS
#endif

extern const StackType_t xISRStackTop;

static bool is_in_switch(const TCB_t *tcb)
{
	unspool_addr task_sp = (unspool_addr)tcb->pxTopOfStack, sp = (unspool_addr)&task_sp;

	if (unspool_panic_regs())
		unspool_regs_get(unspool_panic_regs(), UNSPOOL_REG_SP, &sp);
#ifdef RTOS_ISR_STACK_SIZE
	return xISRStackTop - sp <= RTOS_ISR_STACK_SIZE;
#else
	return xISRStackTop - sp < (sp > task_sp ? sp - task_sp : task_sp - sp);
#endif
}
