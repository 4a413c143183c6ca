// SPDX-License-Identifier: MIT
/*
 * One console for many CPUs. The lock is the one-bit algorithm of Burns and Lamport, which needs
 * only loads, stores and fences. So it works on a Cortex-M0, and on an AArch64 with its MMU off.
 * Every wait ends: a CPU that prints nothing for too long is taken for dead, and its flag cleared.
 */
#include "port.h"

volatile struct cpu_state unspool_cpus[CPU_SLOTS];

#if CONFIG_UNSPOOL_SMP

#define DEFAULT_PATIENCE (UNSPOOL_ADDR_SIZE == 8 ? 1UL << 31 : 1UL << 27)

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

	while (is_set(*flag)) {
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

unsigned unspool_this_cpu(void)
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
void unspool_take_console(unsigned cpu)
{
	while (unspool_cpus[cpu].console != FLAG_HELD)
		contend(cpu);
	heartbeat++;
}

void unspool_leave_console(unsigned cpu)
{
	fence();
	unspool_cpus[cpu].console = 0;
}

unsigned unspool_cpus_in_panic(void)
{
	unsigned cpu, count = 0;

	for (cpu = 0; cpu < CPU_SLOTS; cpu++)
		count += panics_of(cpu) != 0;
	return count;
}

/* Interrupted CPUs take a while to turn up. The last to do so clears the flag. */
static volatile unsigned expected_cpus;
static volatile uint8_t others_stopped, cpus_on_their_way;

void unspool_stop_others(void)
{
	if (unspool_port.stop_others && !is_set(others_stopped)) {
		others_stopped = FLAG_SET;
		expected_cpus = ~0U;
		cpus_on_their_way = FLAG_SET;
		expected_cpus = 1 + unspool_port.stop_others();
	}
}

void unspool_resume_others(void)
{
	others_stopped = 0;
}

/* A halt hook may reset the machine, so it must wait until every CPU has had its say. */
void unspool_await_reports(void)
{
	unsigned cpu = 0;

	fence();
	if (unspool_cpus_in_panic() >= expected_cpus)
		cpus_on_their_way = 0;
	outwait(&cpus_on_their_way);

	while (cpu < CPU_SLOTS) {
		if (is_set(unspool_cpus[cpu].reporting)) {
			outwait(&unspool_cpus[cpu].reporting);
			cpu = 0;
		} else {
			cpu++;
		}
	}
}

#endif
