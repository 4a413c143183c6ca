/* SPDX-License-Identifier: MIT */
/* A board's script includes this inside an output section that is loaded. */
. = ALIGN(8);
scenarios_start = .;
KEEP(*(.scenarios))
scenarios_end = .;
