// SPDX-License-Identifier: MIT
/*
 * program BUG RECORD [MESSAGE]: a process that crashes as firmware would. It prints the live
 * report, then "reboot", then what the next boot would print, and writes its store to the file
 * RECORD.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <unspool/panic.h>
#include <unspool/posix.h>

#define NOINLINE      __attribute__((__noinline__))
#define ALWAYS_INLINE inline __attribute__((__always_inline__))

#ifndef MODULES
#define MODULES 1
#endif

#define LOADER_ADDRESS 0x30000000UL
#define LOADER_SIZE    4096

/* A gap in the code, which the samples that stand in for a build ID are sure to meet. */
__asm__(".irp name, before_gap, after_gap\n"
	".pushsection .\\name, \"ax\"\n"
	".balign 4096\n"
	"nop\n"
	".popsection\n"
	".endr");

static _Alignas(8) uint8_t store[2048];
static struct unspool_module modules[2];
static struct unspool_stack stack;
static struct unspool_range entry;
static const char *record_path, *message = "out of buffers";
static volatile int *volatile nowhere, done;

static void write_out(const char *text, size_t size)
{
	fwrite(text, 1, size, stdout);
}

static void write_text(void *context, const char *text, size_t size)
{
	(void)context;
	write_out(text, size);
}

static void reboot(void)
{
	static const struct unspool_writer writer = { write_text, NULL };
	FILE *file = fopen(record_path, "wb");

	puts("reboot");
	unspool_record_print(&writer, &unspool_port.store, &unspool_port.space);
	unspool_record_export(&writer, &unspool_port.store);
	exit(!file || !fwrite(store, sizeof(store), 1, file) || fclose(file));
}

const struct unspool_port unspool_port = {
	.store = UNSPOOL_STORE(store),
	.write = write_out,
	.halt = reboot,
	.space = { .modules = modules,
		   .module_count = MODULES,
		   .stacks = &stack,
		   .stack_count = 1,
		   .entries = &entry,
		   .entry_count = 1 },
};

static ALWAYS_INLINE void poke(int value)
{
	*nowhere = value; /* line: poke */
}

static NOINLINE void store_wildly(int value)
{
	poke(value); /* line: store_wildly */
	done++;
}

static NOINLINE void give_up(void)
{
	unspool_panic(message); /* line: give_up */
}

static NOINLINE void pong(int depth);

/* NOLINTBEGIN(misc-no-recursion) */
static NOINLINE void ping(int depth)
{
	*(depth ? &done : nowhere) = 1;
	pong(depth - 1);
	done++;
}

static NOINLINE void pong(int depth)
{
	*(depth ? &done : nowhere) = 2;
	if (depth >= 0)
		ping(depth - 1);
	done++;
}
/* NOLINTEND(misc-no-recursion) */

/* Runs loader.c where it was linked. The message says whether to declare it. */
static NOINLINE void call_loader(void)
{
	FILE *file = fopen("loader.bin", "rb");
	char *code = mmap((void *)LOADER_ADDRESS, LOADER_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	size_t size = file && code != MAP_FAILED ? fread(code, 1, LOADER_SIZE, file) : 0;

	if (!file || fclose(file) || !size)
		exit(2);
	if (!strcmp(message, "declared")) {
		modules[1].name = "rom";
		modules[1].text = (struct unspool_range)UNSPOOL_RANGE(code, code + size);
	}
	done = ((int (*)(void (*)(int)))code)(store_wildly);
}

static NOINLINE void dispatch(const char *bug)
{
	if (!strcmp(bug, "store"))
		store_wildly(done); /* line: dispatch */
	else if (!strcmp(bug, "panic"))
		give_up();
	else if (!strcmp(bug, "loader"))
		call_loader();
	else
		ping((int)strtol(bug, NULL, 10));
	done++;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
	struct unspool_regs regs;

	(void)number, (void)info;
	unspool_regs_from_ucontext(&regs, context);
	unspool_panic_at("fault", &regs, NULL);
}

extern const char __start_outermost[], __stop_outermost[];

__attribute__((__section__("outermost"))) int main(int argc, char **argv)
{
	static struct unspool_process process;
	const struct unspool_space *space = unspool_process_scan(&process);
	struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };

	if (argc < 3 || !space || !unspool_find_stack(space, (uintptr_t)&action, &stack))
		return 2;
	modules[0] = *unspool_find_module(space, (uintptr_t)dispatch);
	modules[0].name = "program";
	stack.range.end = (uintptr_t)argv;
	entry = (struct unspool_range)UNSPOOL_RANGE(__start_outermost, __stop_outermost);
	record_path = argv[2];
	message = argc > 3 ? argv[3] : message;

	sigaction(SIGSEGV, &action, NULL);
	dispatch(argv[1]); /* line: main */
	return 2;
}
