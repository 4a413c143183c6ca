// SPDX-License-Identifier: MIT
/*
 * One console for many CPUs. The lock is the one-bit algorithm of Burns and Lamport, which needs
 * only loads, stores and fences. So it works on a Cortex-M0, and on an AArch64 with its MMU off.
 * Every wait ends: a CPU that prints nothing for too long is taken for dead, and its flag cleared.
 */
#include "port.h"

volatile struct cpu_state unspool_cpus[CPU_SLOTS];

#if HAS_SMP

#define DEFAULT_PATIENCE (UNSPOOL_ADDR_SIZE == 8 ? 1UL << 28 : 1UL << 24)
#define FEED_SPINS	 1024

#define fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)

/* Changes whenever any CPU gets something done. A lost update does no harm. */
static volatile unsigned heartbeat;

static bool is_set(uint8_t flag)
{
	return flag == FLAG_SET || flag == FLAG_HELD;
}

/* Waits until @flag is clear. If nothing happens for too long, clears it and returns false. */
static bool outwait(volatile uint8_t *flag)
{
	uint32_t patience = unspool_port.patience ? unspool_port.patience : DEFAULT_PATIENCE;
	unsigned last = heartbeat;
	uint32_t spins = 0;

	for (unsigned turn = 0; is_set(*flag); turn++) {
		if (turn % FEED_SPINS == FEED_SPINS - 1)
			port_feed();
		if (heartbeat != last) {
			last = heartbeat;
			spins = 0;
		} else if (++spins == patience) {
			heartbeat++;
			*flag = 0;
			return false;
		}
	}
	return true;
}

INTERNAL unsigned this_cpu(void)
{
	static volatile uint8_t asking;
	unsigned cpu;

	if (!unspool_port.cpu)
		return 0;

	/* A hook that never came back has faulted, and would do so again. */
	if (!outwait(&asking)) {
		asking = FLAG_SET;
		return CPU_SLOTS - 1;
	}
	asking = FLAG_SET;
	cpu = ask_cpu();
	asking = 0;
	return cpu;
}

static unsigned first_rival(unsigned cpu)
{
	unsigned other = 0;

	while (other < cpu && !is_set(unspool_cpus[other].console))
		other++;
	return other;
}

/* Gives way to lower numbers, then waits for higher ones to finish or give way. */
static void contend(unsigned cpu)
{
	unsigned other;

	unspool_cpus[cpu].console = FLAG_SET;
	fence();
	other = first_rival(cpu);
	if (other < cpu) {
		unspool_cpus[cpu].console = 0;
		outwait(&unspool_cpus[other].console);
		return;
	}
	while (++other < CPU_SLOTS)
		outwait(&unspool_cpus[other].console);
	fence();
	if (unspool_cpus[cpu].console == FLAG_SET)
		unspool_cpus[cpu].console = FLAG_HELD;
}

/* A slow CPU that was taken for dead finds its flag cleared, and queues again. */
INTERNAL void take_console(unsigned cpu)
{
	while (unspool_cpus[cpu].console != FLAG_HELD)
		contend(cpu);
	heartbeat++;
}

INTERNAL void leave_console(unsigned cpu)
{
	fence();
	unspool_cpus[cpu].console = 0;
}

INTERNAL unsigned cpus_in_panic(void)
{
	unsigned cpu, count = 0;

	for (cpu = 0; cpu < CPU_SLOTS; cpu++)
		count += stage_of(cpu) || is_set(unspool_cpus[cpu].reporting);
	return count;
}

/* Interrupted CPUs take a while to turn up. The last to do so clears the flag. */
static volatile unsigned expected_cpus;
static volatile uint8_t others_stopped, cpus_on_their_way;

INTERNAL void stop_others(void)
{
	if (unspool_port.stop_others && !is_set(others_stopped)) {
		others_stopped = FLAG_SET;
		expected_cpus = 1 + unspool_port.stop_others();
		cpus_on_their_way = FLAG_SET;
	}
}

INTERNAL void resume_others(void)
{
	others_stopped = 0;
}

static NOINLINE void report_silence(unsigned cpu, const char *before, unsigned number,
				    const char *after)
{
	struct console console;
	const struct unspool_writer *out = open_console(&console, cpu);

	console.tagged = true;
	put_decimal(out, before, number);
	unspool_put(out, after);
	leave_console(cpu);
}

/* A halt hook may reset the machine, so it must wait until every CPU has had its say. */
INTERNAL void await_reports(unsigned cpu)
{
	unsigned other = 0;

	leave_console(cpu);
	unspool_cpus[cpu].reporting = 0;
	fence();
	if (cpus_in_panic() >= expected_cpus)
		cpus_on_their_way = 0;
	if (!outwait(&cpus_on_their_way))
		report_silence(cpu, "unspool: no answer from ", expected_cpus - cpus_in_panic(),
			       " of the other CPUs\n");

	while (other < CPU_SLOTS) {
		if (!is_set(unspool_cpus[other].reporting)) {
			other++;
			continue;
		}
		if (!outwait(&unspool_cpus[other].reporting))
			report_silence(cpu, "unspool: cpu", other, " did not finish its report\n");
		other = 0;
	}
}

#endif
