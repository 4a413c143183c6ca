/* SPDX-License-Identifier: MIT */
/*
 * What FreeRTOS's RISC-V port saves, in ascending addresses:
 *
 *	to V11.2	mepc, [chip's], x1, x5-x31, [critical nesting], mstatus
 *	since		mepc, [chip's], mstatus, [vector], [FPU], x1, x5-x31, critical nesting
 */
#ifndef UNSPOOL_FREERTOS_STACK_SIZE
#define UNSPOOL_FREERTOS_STACK_SIZE (1024 * UNSPOOL_ADDR_SIZE)
#endif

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

__attribute__((__used__, __aligned__(16))) char unspool_freertos_stack[UNSPOOL_FREERTOS_STACK_SIZE];
__attribute__((__used__)) StackType_t unspool_freertos_first_task;
void unspool_freertos_first_entry(void);

/* clang-format off */
#define RTOS_PANIC_STACK_TOP (unspool_freertos_stack + (UNSPOOL_FREERTOS_STACK_SIZE) / 16 * 16)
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
	"	la	sp, " UNSPOOL_ASM(RTOS_PANIC_STACK_TOP - UNSPOOL_TRAP_SIZE)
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

	UNSPOOL_ASM(UNSPOOL_FUNCTION(unspool_freertos_assert))
	"	mv	a1, a0\n"
	"	li	a0, 0\n"
	"	j	unspool_freertos_panic\n"
	UNSPOOL_ASM(UNSPOOL_END(unspool_freertos_assert))

	UNSPOOL_ASM(UNSPOOL_FUNCTION(unspool_freertos_panic); UNSPOOL_CFI_OUTERMOST)
	"	csrci	mstatus, " UNSPOOL_ASM(RTOS_STATUS_MIE)
	"	csrw	mscratch, sp\n"
	"	mv	a2, sp\n"
	"	la	sp, " UNSPOOL_ASM(RTOS_PANIC_STACK_TOP - UNSPOOL_TRAP_X(4))
	RTOS_STORE(a0, UNSPOOL_TRAP_X(0)) RTOS_STORE(a1, UNSPOOL_TRAP_X(1))
	RTOS_STORE(a2, UNSPOOL_TRAP_X(2)) RTOS_STORE(ra, UNSPOOL_TRAP_X(3))
	"	addi	sp, sp, -" UNSPOOL_ASM(RTOS_REGS_ROOM)
	"	mv	a0, sp\n"
	"	call	unspool_capture_caller\n"
	"	mv	a0, sp\n"
	"	addi	a1, sp, " UNSPOOL_ASM(RTOS_REGS_ROOM)
	"	call	unspool_freertos_stop\n"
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
static void find_calls(const struct unspool_space *space, unspool_addr handler,
		       struct unspool_range *calls)
{
	unspool_addr at = handler;
	uint32_t instruction;

	for (; at < handler + RTOS_MAX_HANDLER_SIZE &&
	       unspool_read(space, at, &instruction, sizeof(instruction));
	     at += 2) {
		if (instruction == RTOS_MRET) {
			calls->start = handler;
			calls->end = at;
			return;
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

static void learn_layout(StackType_t *scratch)
{
	StackType_t *top = scratch + RTOS_PROBE_WORDS;
	const StackType_t *context;
	unspool_addr status;
	size_t count, a0, ra, n;

	__asm__ __volatile__("csrrs %0, mstatus, %1"
			     : "=r"(status)
			     : "r"(RTOS_STATUS_FS | RTOS_STATUS_VS)
			     : "memory");
	context = pxPortInitialiseStack(top, (TaskFunction_t)RTOS_PROBE_PC,
					(void *)RTOS_PROBE_ARGUMENT);
	count = (size_t)(top - context);
	a0 = index_of(RTOS_PROBE_ARGUMENT, context, count);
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

static bool load_context(const struct unspool_space *space, unspool_addr sp,
			 struct unspool_regs *regs)
{
	const unspool_addr word = sizeof(word);
	unspool_addr pc, status, value;
	unsigned reg;

	if (!saved_at.end || sp % 4 || !read_word(space, sp, &pc) ||
	    !read_word(space, sp + word * saved_at.status, &status) ||
	    (status & RTOS_STATUS_MPP) != RTOS_STATUS_MPP)
		return false;
	if ((status & RTOS_STATUS_FS) == RTOS_STATUS_FS)
		sp += saved_at.fpu_size;
	if ((status & RTOS_STATUS_VS) == RTOS_STATUS_VS)
		sp += saved_at.vector_size;

	unspool_regs_clear(regs);
	unspool_regs_set_pc(regs, pc, true);
	unspool_regs_set(regs, UNSPOOL_REG_SP, sp + word * saved_at.end);
	sp += word * saved_at.ra;
	for (reg = UNSPOOL_REG_RA; reg <= RTOS_LAST_SAVED_REG; sp += word) {
		if (!read_word(space, sp, &value))
			return false;
		unspool_regs_set(regs, reg, value);
		reg = reg == UNSPOOL_REG_RA ? UNSPOOL_REG_T0 : reg + 1;
	}
	return true;
}

/* Where the port takes its interrupt stack from the linker script, only the top is known. */
#ifdef configISR_STACK_SIZE_WORDS
#define RTOS_ISR_STACK_SIZE (((configISR_STACK_SIZE_WORDS) & ~15U) * sizeof(StackType_t))
#else
#define RTOS_HANDLER_IS_A_GUESS
#endif

extern const StackType_t xISRStackTop;

/* Both entries to the panic stack leave the SP that they found in mscratch. */
static bool is_in_handler(unspool_addr task_sp)
{
	unspool_addr sp = (unspool_addr)&task_sp;

	if (unspool_panic_regs())
		unspool_regs_get(unspool_panic_regs(), UNSPOOL_REG_SP, &sp);
#ifdef RTOS_ISR_STACK_SIZE
	return xISRStackTop - sp <= RTOS_ISR_STACK_SIZE;
#else
	return xISRStackTop - sp < (sp > task_sp ? sp - task_sp : task_sp - sp);
#endif
}

static bool can_be_preempted(void)
{
	unspool_addr status;

	__asm__ __volatile__("csrr %0, mstatus" : "=r"(status));
	return status & RTOS_STATUS_MIE;
}
