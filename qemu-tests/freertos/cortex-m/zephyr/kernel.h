/* SPDX-License-Identifier: MIT */
/* The names that port/zephyr/threads.c looks for. */
#ifndef ZEPHYR_KERNEL_H
#define ZEPHYR_KERNEL_H

#define CONFIG_THREAD_NAME	    1
#define CONFIG_INIT_STACKS	    0
#define CONFIG_STACK_SENTINEL	    0
#define CONFIG_ARM_STORE_EXC_RETURN 1

#define IS_ENABLED(option)	  (option)
#define IN_RANGE(value, min, max) ((value) >= (min) && (value) <= (max))
#define FUNC_NORETURN		  __attribute__((__noreturn__))
#define K_LOWEST_THREAD_PRIO	  15
#define k_is_preempt_thread()	  true

#define _THREAD_DUMMY	  1
#define _THREAD_PENDING	  2
#define _THREAD_SLEEPING  4
#define _THREAD_DEAD	  8
#define _THREAD_SUSPENDED 16

struct k_thread {
	struct {
		void *pended_on;
		uint8_t thread_state;
		int8_t prio;
	} base;
	struct {
		uint32_t r4_r11[8], psp;
	} callee_saved;
	struct k_thread *next_thread;
	char name[12];
	struct {
		uintptr_t start;
		size_t size;
	} stack_info;
	struct {
		uint8_t mode_exc_return;
	} arch;
};

struct k_mutex {
	void *wait_q[2];
	struct k_thread *owner;
	uint32_t lock_count;
	int owner_orig_prio;
};

extern struct z_kernel {
	struct {
		struct k_thread *current;
	} cpus[1];
	struct k_thread *threads;
} _kernel;

#endif
