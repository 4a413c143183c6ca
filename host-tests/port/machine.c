// SPDX-License-Identifier: MIT
#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <unspool/posix.h>

#include "machine.h"

#define CPU_STACK_SIZE (1 << 20)

struct unspool_port port;
struct retained *retained;

static _Alignas(4096) char cpu_stacks[MAX_CPUS][CPU_STACK_SIZE];
static pthread_t cpus[MAX_CPUS];
static __thread unsigned cpu_number;
static volatile char *unmapped;

void console_write(const char *text, size_t size)
{
	size_t at = retained->used += size;

	if (at >= sizeof(retained->console))
		_exit(1);
	memcpy(retained->console + at - size, text, size);
}

static void power_off(const char *why)
{
	static bool off;

	while (__atomic_test_and_set(&off, __ATOMIC_SEQ_CST))
		pause();
	console_write(why, strlen(why));
	_exit(0);
}

static void halt(void)
{
	power_off("<halt>");
}

NOINLINE void fault(void)
{
	retained->faults++;
	*unmapped = 1;
}

/* No report takes this long, and only a machine that has faulted can be left spinning. */
static void on_tick(int signal)
{
	static unsigned ticks, faults;

	(void)signal;
	if ((port.halt == fault && faults && faults == retained->faults) || ++ticks == 600)
		power_off("<spinning>");
	faults = retained->faults;
}

static void on_trap(int signal, siginfo_t *info, void *ucontext)
{
	struct unspool_regs regs;

	(void)info;
	unspool_regs_from_ucontext(&regs, ucontext);
	if (signal == SIGSEGV)
		unspool_panic_at("segfault", &regs, NULL);
	unspool_stopped(&regs);
}

static void run_machine(void (*kernel)(void))
{
	struct sigaction trap = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER };
	struct itimerval tick = { { .tv_usec = 100000 }, { .tv_usec = 100000 } };

	sigaction(SIGSEGV, &trap, NULL);
	sigaction(SIGUSR1, &trap, NULL);
	sigaction(SIGVTALRM, &(struct sigaction){ .sa_handler = on_tick }, NULL);
	setitimer(ITIMER_VIRTUAL, &tick, NULL);
	alarm(120);

	cpus[0] = pthread_self();
	kernel();
	power_off("<returned>");
}

const char *boot(void (*kernel)(void))
{
	int status;
	pid_t child;

	memset(retained->console, 0, retained->used);
	retained->used = 0;
	child = fork();
	if (!child)
		run_machine(kernel);
	assert_int_equal(waitpid(child, &status, 0), child);
	if (status)
		fail_msg("the machine died with status %#x:\n%.4000s", status, retained->console);
	return retained->console;
}

#define NOTE_RETURN(n) (retained->returns[n] = (unspool_addr)__builtin_return_address(0))

static NOINLINE void third(void (*innermost)(void))
{
	NOTE_RETURN(0);
	innermost();
	UNSPOOL_KEEP_FRAME();
}

static NOINLINE void second(void (*innermost)(void))
{
	NOTE_RETURN(1);
	third(innermost);
	UNSPOOL_KEEP_FRAME();
}

NOINLINE void three_deep(void (*innermost)(void))
{
	NOTE_RETURN(2);
	second(innermost);
	UNSPOOL_KEEP_FRAME();
}

bool matches(const char *text, const char *pattern)
{
	if (g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
		return true;
	print_error("no match for %s in:\n%.4000s\n", pattern, text);
	return false;
}

void assert_three_deep(const char *text)
{
	g_autofree char *pattern =
		g_strdup_printf("#\\d+ +%016zx .*\n.*#\\d+ +%016zx .*\n.*#\\d+ +%016zx ",
				retained->returns[0], retained->returns[1], retained->returns[2]);

	assert_true(matches(text, pattern));
}

unsigned occurrences(const char *text, const char *part)
{
	unsigned count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

unsigned this_cpu(void)
{
	return cpu_number;
}

static void (*cpu_entries[MAX_CPUS])(void);

static void *run_cpu(void *number)
{
	cpu_number = (unsigned)(uintptr_t)number;
	cpu_entries[cpu_number]();
	return NULL;
}

void start_cpu(unsigned cpu, void (*run)(void))
{
	pthread_attr_t attributes;

	cpu_entries[cpu] = run;
	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, cpu_stacks[cpu], CPU_STACK_SIZE);
	pthread_create(&cpus[cpu], &attributes, run_cpu, (void *)(uintptr_t)cpu);
	pthread_attr_destroy(&attributes);
}

void join_cpu(unsigned cpu)
{
	pthread_join(cpus[cpu], NULL);
}

void interrupt_cpu(unsigned cpu)
{
	pthread_kill(cpus[cpu], SIGUSR1);
}

static int reset_machine(void **state)
{
	static const struct unspool_range threads =
		UNSPOOL_RANGE(cpu_stacks, &cpu_stacks[MAX_CPUS]);
	static struct unspool_process process;

	(void)state;
	memset(retained, 0, sizeof(*retained));
	port = (struct unspool_port){
		.write = console_write,
		.halt = halt,
		.space = *unspool_process_scan(&process),
	};
	port.space.readable = &threads;
	port.space.readable_count = 1;
	return 0;
}

int main(int argc, char **argv)
{
	retained = mmap(NULL, sizeof(*retained), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			-1, 0);
	unmapped = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return run_all_tests(argc, argv, reset_machine);
}
