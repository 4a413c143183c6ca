/* SPDX-License-Identifier: MIT */
/*
 * What the ports for RTOSes share. A port's hooks use it to find their kernel's tasks in memory
 * that may be damaged. It reads only what unspool_port declares. docs/rtos.md is the guide.
 */
#ifndef UNSPOOL_RTOS_H
#define UNSPOOL_RTOS_H

#include <unspool/panic.h>
#include <unspool/trap.h>

/* Returns @object if it is aligned and its @size bytes lie in declared RAM, or else NULL. */
UNSPOOL_API const void *unspool_rtos_check(const void *object, size_t size);

/*
 * Returns node @n, from 0, of the doubly linked ring that follows @head. Each node has its next and
 * previous pointers @links bytes in. If there are fewer, returns NULL and takes their number from
 * @n. Nodes beyond a break are reached from the other end, and none is given twice.
 */
UNSPOOL_API const void *unspool_rtos_ring(const void *head, size_t links, size_t *n);

/*
 * The same for a singly linked list from @first, whose nodes have their next pointer @link bytes
 * in. It ends at a null pointer, at a wild one, or where it would repeat.
 */
UNSPOOL_API const void *unspool_rtos_chain(const void *first, size_t link, size_t *n);

/*
 * Returns @name if it is a string that ends within @size bytes, or else the address of @task in
 * hex. The latter lasts for one more call, so that a task and a mutex's owner can both have one.
 */
UNSPOOL_API const char *unspool_rtos_name(const void *task, const char *name, size_t size);

/* Sets the bounds of @task's stack and, if the kernel fills stacks with the word @fill, its use. */
UNSPOOL_API void unspool_rtos_stack(struct unspool_task *task, const void *start, size_t size,
				    uint32_t fill);

/* For a title hook: "task NAME: MESSAGE". Either may be NULL. */
UNSPOOL_API const char *unspool_rtos_title(const char *name, const char *message);

/* The message of a failed assertion: up to 28 bytes of @text, and then the number @line. */
UNSPOOL_API const char *unspool_rtos_line(const char *text, unsigned line);

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
/* The EXC_RETURN of a task, for a kernel that does not save one. */
#define UNSPOOL_RTOS_EXC_RETURN 0xfffffffdU

/*
 * Sets @regs from what a task switch saved: r4 to r11, and the processor's @frame. If these are not
 * those of a task, it returns false and sets only SP, from which a walk says so.
 */
UNSPOOL_API bool unspool_rtos_context(struct unspool_regs *regs, const void *r4_r11,
				      const void *frame, uint32_t exc_return);

/* For a kernel that keeps its own fault handlers: the registers of the code that faulted. */
UNSPOOL_API void unspool_rtos_fault(struct unspool_regs *regs,
				    const struct unspool_exception *exception,
				    const struct unspool_cause *cause);

/* Could an interrupt switch tasks now? What a task has saved is stale once it runs. */
UNSPOOL_INLINE bool unspool_rtos_is_preemptible(void)
{
	uint32_t ipsr, primask, basepri = 0;

	__asm__ __volatile__("mrs %0, ipsr; mrs %1, primask" : "=r"(ipsr), "=r"(primask));
#if __ARM_ARCH_ISA_THUMB >= 2
	__asm__ __volatile__("mrs %0, basepri" : "=r"(basepri));
#endif
	return !(ipsr | primask | basepri);
}
#elif defined(__riscv)
UNSPOOL_INLINE bool unspool_rtos_is_preemptible(void)
{
	unspool_addr status;

	__asm__ __volatile__("csrr %0, mstatus" : "=r"(status));
	return status & 8; /* MIE */
}
#endif

#endif
