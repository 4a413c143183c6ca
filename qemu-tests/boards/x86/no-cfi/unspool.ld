/* SPDX-License-Identifier: MIT */
/* Stands in for the fragment. */
.note.gnu.build-id : { *(.note.gnu.build-id) }
/DISCARD/ : { *(.eh_frame .debug_frame) }
