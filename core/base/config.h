/* SPDX-License-Identifier: MIT */
/*
 * What this build of the library holds. Each HAS_ macro is 0 or 1.
 *
 * "unspool link" says what an image uses (see port/link/probe.h), and nothing else is built.
 * Without its answers, everything is taken to be used.
 */
#ifndef UNSPOOL_BASE_CONFIG_H
#define UNSPOOL_BASE_CONFIG_H

#include "arch-defaults.h"
#include "options.h"

#ifdef UNSPOOL_TAILORED
#define TAILORED      1
#define CALLS(name)   UNSPOOL_CALLS_unspool_##name
#define SETS(field)   (UNSPOOL_SETS_##field != 0)
#define FINDS(fact)   UNSPOOL_##fact
#define PORT_IS_KNOWN UNSPOOL_PORT_KNOWN
#else
#define TAILORED      0
#define CALLS(name)   1
#define SETS(field)   1
#define FINDS(fact)   1
#define PORT_IS_KNOWN 0
#endif

/* A process has a large stack, no interrupts to mask, and a C library that reports for itself. */
#if TAILORED
#define IS_HOSTED UNSPOOL_HOSTED
#elif defined(__unix__) /* bare-metal compilers too claim to be hosted */
#define IS_HOSTED __STDC_HOSTED__
#else
#define IS_HOSTED 0
#endif

/* The program may bring a space, a store or a writer of its own, of which the link knows nothing.
 */
#define WALKS_ANY_SPACE                                                                \
	(CALLS(start) || CALLS(backtrace) || CALLS(backtrace_from) || CALLS(print) ||  \
	 CALLS(print_markup) || CALLS(record_save) || CALLS(index) || CALLS(verify) || \
	 CALLS(guest_space) || CALLS(guest_print) || CALLS(guest_fetch_eh_frame))
#define PRINTS_DEPOT (CALLS(depot_print) || CALLS(depot_export))
#define READS_ANY_SPACE                                                          \
	(WALKS_ANY_SPACE || PRINTS_DEPOT || CALLS(read) || CALLS(find_module) || \
	 CALLS(find_stack) || CALLS(regs_load) || CALLS(regs_from_exception) ||  \
	 CALLS(record_print) || (CALLS(regs_from_switch) && UNSPOOL_ARCH_SWITCH_ON_STACK))
#define USES_ANY_STORE                                                      \
	(CALLS(record_save) || CALLS(record_test) || CALLS(record_print) || \
	 CALLS(record_export) || CALLS(record_clear))
#define USES_ANY_WRITER                                                                           \
	(PRINTS_DEPOT || CALLS(put) || CALLS(put_decimal) || CALLS(put_hex) ||                    \
	 CALLS(put_untrusted) || CALLS(print) || CALLS(print_frame) || CALLS(print_end) ||        \
	 CALLS(print_regs) || CALLS(print_module) || CALLS(print_cause) || CALLS(print_symbol) || \
	 CALLS(print_markup) || CALLS(record_print) || CALLS(record_export) ||                    \
	 CALLS(guest_print) || CALLS(check_machine))

#define WALK_USES(field)  (WALKS_ANY_SPACE || SETS(field))
#define GATE_USES(field)  (READS_ANY_SPACE || SETS(field))
#define STORE_USES(field) (USES_ANY_STORE || SETS(store_##field))

#define HAS_OTHER_MODULES (WALK_USES(space_module_count) || SETS(space_find_module))

/* Tables. A kernel's other modules may have any kind, and a microcontroller's have the image's. */
#define READS_TABLE(kind) (FINDS(TABLES_##kind) || (HAS_OTHER_MODULES && UNSPOOL_ADDR_SIZE == 8))

#define HAS_DWARF	(CONFIG_UNSPOOL_DWARF && (READS_TABLE(EH_FRAME) || READS_TABLE(DEBUG_FRAME)))
#define HAS_DEBUG_FRAME (HAS_DWARF && CONFIG_UNSPOOL_DEBUG_FRAME && READS_TABLE(DEBUG_FRAME))
#define HAS_FDE_INDEX	(HAS_DWARF && CALLS(index))
#define HAS_EHABI	(CONFIG_UNSPOOL_EHABI && UNSPOOL_ARCH_EHABI && FINDS(TABLES_EXIDX))
#define HAS_PACKED	(CONFIG_UNSPOOL_PACKED && READS_TABLE(PACKED))
#define HAS_NAMES	(HAS_PACKED && (HAS_OTHER_MODULES || FINDS(PACKED_NAMES)))

/* A packed table has been held to the code. The compiler's own tables need the help that follows.
 */
#define HAS_RAW_TABLES (HAS_DWARF || HAS_EHABI || HAS_OTHER_MODULES)

#define HAS_EXPRESSIONS \
	(CONFIG_UNSPOOL_EXPRESSIONS && (HAS_RAW_TABLES || FINDS(PACKED_EXPRESSIONS)))
#define HAS_FRAME_POINTERS \
	(CONFIG_UNSPOOL_FRAME_POINTERS && (HAS_RAW_TABLES || SETS(frame_pointers)))
#define HAS_CODE_CHECKS (CONFIG_UNSPOOL_CODE_CHECKS && (HAS_RAW_TABLES || SETS(frame_pointers)))
#define HAS_FALLBACKS	(HAS_FRAME_POINTERS || HAS_CODE_CHECKS)

#define HAS_SCAN (CONFIG_UNSPOOL_SCAN && WALK_USES(options_scan))
#define HAS_ENTRIES \
	(CONFIG_UNSPOOL_ENTRIES && (WALK_USES(space_entry_count) || SETS(space_sentinel_count)))
#define HAS_STUBS (CONFIG_UNSPOOL_STUBS && WALK_USES(space_stub_count))
#define HAS_FILTERS                                                                                \
	(CONFIG_UNSPOOL_FILTERS && (WALK_USES(options_max_frames) || SETS(options_skip) ||         \
				    SETS(options_call_sites) || SETS(options_skip_module_count) || \
				    SETS(options_stop_module_count) || SETS(options_exclude_end)))
#define HAS_OPTIONS                                                                      \
	(HAS_FILTERS || HAS_SCAN || WALK_USES(options_regs) || SETS(options_no_names) || \
	 SETS(options_max_lines))

#define HAS_STACK_LIST	 GATE_USES(space_stack_count)
#define HAS_READABLE	 GATE_USES(space_readable_count)
#define HAS_STACK_ARRAYS (CONFIG_UNSPOOL_HOOKS && GATE_USES(space_stack_array_count))
#define HAS_FIND_STACK	 (CONFIG_UNSPOOL_HOOKS && GATE_USES(space_find_stack))
#define HAS_STACKS	 (HAS_STACK_LIST || HAS_STACK_ARRAYS || HAS_FIND_STACK)
#define HAS_FIND_MODULE	 (CONFIG_UNSPOOL_HOOKS && (READS_ANY_SPACE || HAS_OTHER_MODULES))
#define HAS_READ_HOOK	 (CONFIG_UNSPOOL_HOOKS && GATE_USES(space_read))
#define HAS_INSERTS	 (CONFIG_UNSPOOL_HOOKS && WALK_USES(space_insert_frame))
#define HAS_WATCHDOG	 SETS(feed_watchdog)

/* Without any way to step, a record holds registers and stack bytes, and the host walks them. */
#define HAS_WALK (HAS_RAW_TABLES || HAS_PACKED || HAS_FRAME_POINTERS || HAS_SCAN || HAS_STUBS)

/* Rules can do more than find registers at offsets from the CFA. */
#define HAS_RICH_RULES                                                                  \
	(HAS_RAW_TABLES || HAS_FALLBACKS || HAS_STUBS || HAS_SCAN || HAS_EXPRESSIONS || \
	 FINDS(PACKED_RICH_STEPS))
#define HAS_TRAP_RULES (HAS_RAW_TABLES || HAS_STUBS || FINDS(PACKED_TRAPS))

#define HAS_FAST_WALK (CALLS(backtrace) || CALLS(backtrace_from))

/* The host only reads a depot's export. */
#if defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4) && !defined(UNSPOOL_FOREIGN)
#define HAS_DEPOT (CALLS(depot_save) || CALLS(depot_get) || PRINTS_DEPOT)
#else
#define HAS_DEPOT 0
#endif

/* Code is spent on speed in every walk. */
#ifdef __OPTIMIZE_SIZE__
#define HAS_FAST 0
#else
#define HAS_FAST UNSPOOL_ARCH_FAST
#endif

#define HAS_PLAIN_PANIC                                                      \
	(CALLS(panic) || FINDS(CALLS_abort) || FINDS(CALLS___assert_func) || \
	 FINDS(CALLS___stack_chk_fail))
#define HAS_RECORD (CALLS(record_save) || SETS(store_size))
#define HAS_TASKS  (CALLS(record_save) || CALLS(trace_task) || SETS(task))
#define HAS_RTOS   (CALLS(rtos_name) || CALLS(rtos_stack)) /* tasks have a status */
#define HAS_USERS_REGS                                                                \
	(WALK_USES(options_regs) || HAS_TASKS || CALLS(panic_at) || CALLS(warn_at) || \
	 CALLS(stopped) || CALLS(print_regs))
#define HAS_CONTEXT CALLS(save_fact)

/* Items follow a record that is committed. */
#define HAS_CONTINUATION (HAS_TASKS || SETS(title) || HAS_CONTEXT)
#define HAS_REPLAY	 (CALLS(record_print) || CALLS(last_crash))
#define HAS_CONSOLE	 SETS(write)

/* Hooks are given the space, and may look at its modules. Those that use port/rtos do not. */
#define HOOKS_NEED_MODULES \
	(CALLS(record_save) || (!HAS_RTOS && (HAS_STUBS || HAS_TASKS || SETS(title))))

/*
 * Most images have one space, one module, one store and one writer: the port's. The code then
 * names them outright, and the compiler drops the arguments that would carry them. See own.h.
 */
#define ONE_IMAGE                                                                         \
	(FINDS(HAS_PORT) && (HAS_PACKED || FINDS(HAS_FRAGMENT)) && !READS_ANY_SPACE &&    \
	 !HAS_RAW_TABLES && !HAS_FALLBACKS && !HAS_INSERTS && !HOOKS_NEED_MODULES &&      \
	 !HAS_REPLAY && !SETS(markup) && !SETS(name) && !CALLS(self) && !CALLS(symbol) && \
	 !CALLS(print_symbol) && !CALLS(print_frame) && !CALLS(print_module) &&           \
	 !CALLS(packed_attach) && !CALLS(image))
#define ONE_STORE (FINDS(HAS_PORT) && !USES_ANY_STORE && PORT_IS_KNOWN)
#define ONE_WRITER \
	(FINDS(HAS_PORT) && !USES_ANY_WRITER && !SETS(cpu) && !CALLS(warn) && !CALLS(warn_at))

#endif
