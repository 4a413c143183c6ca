/* SPDX-License-Identifier: MIT */
/*
 * Loads .debug_frame, which is all that prebuilt C libraries have. Include it inside .text or
 * .rodata, after other input, and before unspool.ld. Debuggers then no longer find the section.
 */
. = ALIGN(8);
__unspool_debug_frame_start = .;
*(.debug_frame)
__unspool_debug_frame_end = .;
