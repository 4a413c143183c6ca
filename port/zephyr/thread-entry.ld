/* SPDX-License-Identifier: MIT */
/* Every thread begins in this function, with any value in LR. Its bounds say where a trace ends. */
. = ALIGN(4);
unspool_thread_entry_start = .;
*(.text.z_thread_entry)
unspool_thread_entry_end = .;
