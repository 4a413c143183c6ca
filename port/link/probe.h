/* SPDX-License-Identifier: MIT */
/*
 * What "unspool link" asks about an image. It links the program once with stub.c in place of the
 * library, and then compiles the library with a header of these macros. Each is always defined,
 * unless it says otherwise.
 *
 *	UNSPOOL_TAILORED	1
 *	UNSPOOL_CALLS_<symbol>	the program refers to this public symbol, or to this weak default
 *				and has no definition of its own
 *	UNSPOOL_HAS_PORT	it defines unspool_port
 *	UNSPOOL_PORT_KNOWN	the port is constant; if not, every UNSPOOL_SETS_* is 1
 *	UNSPOOL_SETS_<field>	the value of a NUMBER, or whether any other field is not null
 *	UNSPOOL_TABLES_<KIND>	PACKED, EH_FRAME, DEBUG_FRAME or EXIDX is among its tables
 *	UNSPOOL_HAS_FRAGMENT	its linker script includes unspool.ld or unspool-flash.ld
 *	UNSPOOL_HOSTED		it is a program or library of an operating system's C library
 *	UNSPOOL_CODE_HAS_<NAME>	its code holds the 32-bit word of an X(NAME, word) in the
 *				architecture's UNSPOOL_PROBED_WORDS(X), at an even address
 *	UNSPOOL_PACKED_<FACT>	its packed table has NAMES, a MAP, at most this many RANGES,
 *				EXPRESSIONS, RICH_STEPS (a STEP_SET other than undefined or lost),
 *				or rules that are TRAPS, CALLS_ONLY or UNPROVEN
 *	UNSPOOL_HOOK_STACK	the most stack that a hook takes; undefined if that is not known
 *	UNSPOOL_PANIC_STACK	the same for the panic path, its hooks included
 *	UNSPOOL_PANIC_STACK_SEEN  the least that it takes; undefined without the host command
 *	UNSPOOL_UNHANDLED(X)	X(name) for each weak interrupt handler that is an endless loop
 *
 * The library's own code changes the table and the stack, so the image is linked until these
 * stand still. From one link to the next they only grow.
 */
#ifndef UNSPOOL_PORT_LINK_PROBE_H
#define UNSPOOL_PORT_LINK_PROBE_H

/* clang-format off */

/* Every symbol that the public headers declare and the library defines. */
#define PUBLIC_SYMBOLS(X) \
	C_FUNCTIONS(X) \
	X(unspool_backtrace) \
	X(unspool_call_from_trap) \
	X(unspool_capture) \
	X(unspool_capture_caller) \
	X(unspool_fault_entry) \
	X(unspool_panic) \
	X(unspool_trap_layout) \
	X(unspool_warn)

/* Those of them that are declared with UNSPOOL_API. */
#define C_FUNCTIONS(X) \
	X(unspool_backtrace_from) \
	X(unspool_cache_init) \
	X(unspool_cause_from_trap) \
	X(unspool_check_machine) \
	X(unspool_depot_export) \
	X(unspool_depot_get) \
	X(unspool_depot_print) \
	X(unspool_depot_save) \
	X(unspool_find_module) \
	X(unspool_find_stack) \
	X(unspool_guest_fetch_eh_frame) \
	X(unspool_guest_fetch_packed) \
	X(unspool_guest_print) \
	X(unspool_guest_read) \
	X(unspool_guest_space) \
	X(unspool_image) \
	X(unspool_index) \
	X(unspool_last_crash) \
	X(unspool_next) \
	X(unspool_packed_attach) \
	X(unspool_panic_at) \
	X(unspool_panic_double_fault) \
	X(unspool_panic_regs) \
	X(unspool_panic_trap) \
	X(unspool_print) \
	X(unspool_print_cause) \
	X(unspool_print_end) \
	X(unspool_print_frame) \
	X(unspool_print_markup) \
	X(unspool_print_module) \
	X(unspool_print_regs) \
	X(unspool_print_symbol) \
	X(unspool_put) \
	X(unspool_put_decimal) \
	X(unspool_put_hex) \
	X(unspool_put_untrusted) \
	X(unspool_read) \
	X(unspool_read_cause) \
	X(unspool_record_clear) \
	X(unspool_record_export) \
	X(unspool_record_print) \
	X(unspool_record_save) \
	X(unspool_record_test) \
	X(unspool_recover) \
	X(unspool_reg) \
	X(unspool_reg_address) \
	X(unspool_reg_name) \
	X(unspool_regs_clear) \
	X(unspool_regs_from_exception) \
	X(unspool_regs_from_hardware) \
	X(unspool_regs_from_switch) \
	X(unspool_regs_from_trap) \
	X(unspool_regs_from_tss) \
	X(unspool_regs_get) \
	X(unspool_regs_load) \
	X(unspool_regs_set) \
	X(unspool_regs_set_overflowed) \
	X(unspool_regs_set_pc) \
	X(unspool_rtos_chain) \
	X(unspool_rtos_check) \
	X(unspool_rtos_context) \
	X(unspool_rtos_fault) \
	X(unspool_rtos_line) \
	X(unspool_rtos_name) \
	X(unspool_rtos_ring) \
	X(unspool_rtos_stack) \
	X(unspool_rtos_title) \
	X(unspool_save_fact) \
	X(unspool_self) \
	X(unspool_self_check) \
	X(unspool_start) \
	X(unspool_stop_advice) \
	X(unspool_stop_name) \
	X(unspool_stopped) \
	X(unspool_symbol) \
	X(unspool_trace_task) \
	X(unspool_trace_tasks) \
	X(unspool_verify) \
	X(unspool_warn_at) \
	X(unspool_why)

/* Symbols that the ready ports, such as FreeRTOS's, also take from the library. */
#define PORT_SYMBOLS(X) \
	X(unspool_fault_stack_top)

/* What the library defines weakly, ahead of the C library's and the compiler's own. */
#define WEAK_DEFAULTS(X) \
	X(abort) \
	X(__assert_func) \
	X(__stack_chk_fail) \
	X(__aeabi_unwind_cpp_pr0) \
	X(__aeabi_unwind_cpp_pr1) \
	X(__aeabi_unwind_cpp_pr2)

/* Every scalar of struct unspool_port. The macro's name has '_' for each '.'. */
#define PORT_FIELDS(HOOK, ADDRESS, NUMBER) \
	ADDRESS(store.memory) \
	NUMBER(store.size) \
	ADDRESS(store.context) \
	HOOK(store.write) \
	HOOK(store.erase) \
	HOOK(store.read) \
	HOOK(store.flush) \
	NUMBER(store.unit) \
	NUMBER(store.no_stack_bytes) \
	HOOK(write) \
	ADDRESS(space.modules) \
	NUMBER(space.module_count) \
	ADDRESS(space.stacks) \
	NUMBER(space.stack_count) \
	ADDRESS(space.readable) \
	NUMBER(space.readable_count) \
	NUMBER(space.generation) \
	ADDRESS(space.context) \
	HOOK(space.find_module) \
	HOOK(space.find_stack) \
	HOOK(space.read) \
	HOOK(space.insert_frame) \
	ADDRESS(space.stack_arrays) \
	NUMBER(space.stack_array_count) \
	ADDRESS(space.entries) \
	NUMBER(space.entry_count) \
	ADDRESS(space.sentinels) \
	NUMBER(space.sentinel_count) \
	ADDRESS(space.stubs) \
	NUMBER(space.stub_count) \
	NUMBER(space.signature_mask) \
	NUMBER(space.vector_length) \
	NUMBER(space.user_mode) \
	HOOK(space.feed_watchdog) \
	ADDRESS(space.panic_stack.start) \
	ADDRESS(space.panic_stack.end) \
	ADDRESS(options.cache) \
	ADDRESS(options.regs) \
	NUMBER(options.max_frames) \
	NUMBER(options.skip) \
	ADDRESS(options.skip_modules) \
	NUMBER(options.skip_module_count) \
	ADDRESS(options.stop_modules) \
	NUMBER(options.stop_module_count) \
	ADDRESS(options.exclude.start) \
	ADDRESS(options.exclude.end) \
	NUMBER(options.call_sites) \
	NUMBER(options.scan) \
	NUMBER(options.no_names) \
	NUMBER(options.max_lines) \
	NUMBER(markup) \
	HOOK(halt) \
	HOOK(feed_watchdog) \
	HOOK(task) \
	HOOK(title) \
	HOOK(describe) \
	HOOK(cpu) \
	HOOK(stop_others) \
	NUMBER(patience) \
	ADDRESS(name) \
	NUMBER(frame_pointers) \
	NUMBER(red_zone) \
	NUMBER(execute_only)

/* clang-format on */

#endif
