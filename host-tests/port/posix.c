// SPDX-License-Identifier: MIT
/* The process as port/posix sees it, against the dynamic linker and readelf. */
#include <dlfcn.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include <unspool/posix.h>

#include "machine.h"
#include "support/command.h"

static void assert_module_of(const struct unspool_space *space, void *function)
{
	const struct unspool_module *module = unspool_find_module(space, (unspool_addr)function);
	g_autoptr(GString) id = g_string_new("Build ID: ");
	Dl_info object;

	assert_non_null(module);
	assert_true(dladdr(function, &object));
	assert_int_equal(module->bias, (unspool_addr)object.dli_fbase);
	assert_string_equal(module->name, basename(object.dli_fname));
	assert_int_equal(unspool_verify(space, module).why, UNSPOOL_STOP_COMPLETE);

	for (const uint8_t *byte = module->build_id.start; byte != module->build_id.end; byte++)
		g_string_append_printf(id, "%02x", *byte);
	assert_contains(command_output("readelf -n %s", object.dli_fname),
			g_string_append_c(id, '\n')->str);
}

TEST(each_object_has_its_bias_tables_and_build_id)
{
	assert_module_of(&port.space, (void *)boot);
	assert_module_of(&port.space, dlsym(RTLD_DEFAULT, "getpid"));
}

TEST(another_scan_finds_what_was_loaded_since)
{
	struct unspool_process process = { 0 };
	uint32_t generation = unspool_process_scan(&process)->generation;
	void *function = dlsym(dlopen("libz.so.1", RTLD_NOW), "deflate");

	assert_null(unspool_find_module(&process.space, (unspool_addr)function));
	assert_module_of(unspool_process_scan(&process), function);
	assert_int_not_equal(process.space.generation, generation);
	unspool_process_free(&process);
}

static void on_signal(int signal)
{
	(void)signal;
	unspool_panic("in a handler");
}

static void raise_signal(void)
{
	raise(SIGUSR2);
	UNSPOOL_KEEP_FRAME();
}

static void signal_on_its_own_stack(void)
{
	static struct unspool_process process;
	static char stack[1 << 16];

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGUSR2, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_ONSTACK },
		  NULL);
	port.space = *unspool_process_scan(&process);
	three_deep(raise_signal);
}

TEST(a_trace_crosses_from_the_signal_stack_to_the_threads)
{
	const char *text = boot(signal_on_its_own_stack);

	assert_contains(text, "-- interrupted, on stack thread --");
	assert_three_deep(text);
}
