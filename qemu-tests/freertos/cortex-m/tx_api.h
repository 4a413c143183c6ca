/* SPDX-License-Identifier: MIT */
/* The names that port/threadx looks for. */
#ifndef TX_API_H
#define TX_API_H

typedef unsigned UINT;

enum {
	TX_READY,
	TX_COMPLETED,
	TX_TERMINATED,
	TX_SUSPENDED,
	TX_SLEEP,
	TX_QUEUE_SUSP,
	TX_SEMAPHORE_SUSP,
	TX_EVENT_FLAG,
	TX_BLOCK_MEMORY,
	TX_BYTE_MEMORY,
	TX_MUTEX_SUSP = 13
};

#define TX_STACK_FILL 0xa5a5a5a5U

typedef struct TX_THREAD_STRUCT {
	UINT tx_thread_id, tx_thread_state, tx_thread_priority, tx_thread_stack_size;
	void *tx_thread_stack_ptr, *tx_thread_stack_start, *tx_thread_stack_end;
	const char *tx_thread_name;
	void *tx_thread_suspend_control_block;
	struct TX_THREAD_STRUCT *tx_thread_created_next, *tx_thread_created_previous;
} TX_THREAD;

typedef struct {
	TX_THREAD *tx_mutex_owner;
} TX_MUTEX;

#endif
