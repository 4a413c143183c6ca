/* SPDX-License-Identifier: MIT */
/* The variables that port/threadx looks at. */
#define TX_THREAD_ID 0x54485244U

extern TX_THREAD *_tx_thread_created_ptr, *_tx_thread_current_ptr;
extern UINT _tx_thread_created_count, _tx_thread_preempt_disable;
