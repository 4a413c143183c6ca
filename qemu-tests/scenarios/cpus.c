// SPDX-License-Identifier: MIT
/* Two CPUs. The first ends each scenario, once the panic path has let it halt. */
#include "kernel.h"

#if BOARD_CPUS > 1
#define CPU_SCENARIO(name) DEFINE_SCENARIO(name, BOARD_CPUS_BY_NAME)

#define SHORT_PATIENCE (1 << 20)

static struct truth second_truth;
static void (*volatile second_job)(void);
static volatile bool arrived[BOARD_CPUS], ready, dead;
static volatile unsigned writer, handovers, second_lines;

UNSPOOL_INLINE void wait_for(const volatile bool *flag)
{
	while (!*flag)
		board_relax();
}

static NORETURN void sleep_for_ever(void)
{
	for (;;)
		board_sleep();
}

static unsigned this_cpu(void)
{
	arrived[board_cpu()] = true;
	return board_cpu();
}

static TRACED void second_main(void)
{
	TRUTH;

	second_job();
}

static void start_second_cpu(void (*job)(void))
{
	kernel_port.cpu = this_cpu;
	current_truth[1] = &second_truth;
	second_job = job;
	board_start_second_cpu(second_main);
}

static void halt_after_both(void)
{
	if (board_cpu())
		sleep_for_ever();
	CHECK(handovers <= 1);
	expect_trace(current_truth[0], NULL);
	expect_trace(current_truth[1], NULL);
	kernel_next();
}

/* Prints nothing until both CPUs are in the panic path, however the host schedules them. */
static void contested_write(const char *text, size_t size)
{
	wait_for(&arrived[0]);
	wait_for(&arrived[1]);
	handovers += writer && writer != 1 + board_cpu();
	writer = 1 + board_cpu();
	board_write(text, size);
}

static unsigned count_others(void)
{
	return BOARD_CPUS - 1;
}

CPU_SCENARIO(two_cpus_panic_at_once)
{
	TRUTH;

	expect_text("PANIC cpu0: " BOARD_CAUSE_STORE);
	expect_text("PANIC cpu1: " BOARD_CAUSE_TRAP);
	expect_text("[cpu0]  #2 ");
	expect_text("[cpu1]  #2 ");
	kernel_port.write = contested_write;
	kernel_port.stop_others = count_others;
	kernel_port.halt = halt_after_both;
	start_second_cpu(crash_by_trap);
	crash_by_store();
}

static void dying_write(const char *text, size_t size)
{
	if (board_cpu() && second_lines == 2 && size > 2) {
		board_write(text, 1);
		dead = true;
		sleep_for_ever();
	}
	second_lines += board_cpu() && text[size - 1] == '\n';
	board_write(text, size);
}

CPU_SCENARIO(cpu_dies_while_printing)
{
	TRUTH;

	expect_text("PANIC cpu1: " BOARD_CAUSE_TRAP);
	expect_text("PANIC cpu0: " BOARD_CAUSE_STORE);
	kernel_port.write = dying_write;
	kernel_port.patience = SHORT_PATIENCE;
	start_second_cpu(crash_by_trap);
	wait_for(&dead);
	crash_by_store();
}

static TRACED void spin_for_ever(void)
{
	TRUTH;

	ready = true;
	wait_for(&dead);
}

static unsigned stop_others(void)
{
	board_stop_other_cpu();
	return count_others();
}

CPU_SCENARIO(other_cpu_is_stopped)
{
	TRUTH;

	expect_text("STOPPED cpu1");
	kernel_port.stop_others = stop_others;
	kernel_port.halt = halt_after_both;
	start_second_cpu(spin_for_ever);
	wait_for(&ready);
	crash_by_store();
}

/* A task that last slept on this CPU, and has since been woken on the other. */
static struct board_task migrant, first, second;
static struct truth migrant_truth;

static TRACED void migrant_main(void)
{
	current_truth[0] = &migrant_truth;
	TRUTH;

	board_switch(&migrant, &first);
	spin_for_ever();
}

static void wake_migrant(void)
{
	board_switch(&second, &migrant);
}

static bool describe_migrant(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	task->name = "migrant";
	board_task_regs(space, &migrant, &task->regs);
	task->regs.unsure = ready;
	return n == 0;
}

CPU_SCENARIO(task_running_elsewhere_is_not_sure)
{
	TRUTH;
	struct truth *mine = current_truth[0];

	board_task_init(&migrant, board_guarded_stack(), migrant_main);
	board_switch(&first, &migrant);
	current_truth[0] = mine;
	start_second_cpu(wake_migrant);
	wait_for(&ready);

	say("@loose\n");
	expect_text("  #0  ? ");
	expect_no_text("  #1    ");
	kernel_port.task = describe_migrant;
	unspool_trace_tasks();
}
#endif
