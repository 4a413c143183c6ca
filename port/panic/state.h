/* SPDX-License-Identifier: MIT */
/* What the panic path remembers about each CPU. */
#ifndef UNSPOOL_PORT_STATE_H
#define UNSPOOL_PORT_STATE_H

#include "../../core/base/base.h"
#include "config.h"

/* Reached without a GOT, so that an image runs at any address with no relocation applied. */
#define HIDDEN __attribute__((__visibility__("hidden")))

#define CPU_SLOTS (HAS_SMP ? CONFIG_UNSPOOL_MAX_CPUS : 1)

/*
 * A stack overflow may have run over this, or start-up not have cleared it, and the report must
 * still come out. So only a few unlikely values mean anything, and all others mean "none".
 */
struct cpu_state {
	uint32_t stage; /* COUNT_BASE plus the next enum stage of its panic */
#if HAS_SMP || HAS_WARNINGS || HAS_REPLAY
	uint16_t warnings; /* COUNT_BASE plus those begun since the outermost that still runs */
	uint8_t console;   /* FLAG_SET while it queues, then FLAG_HELD */
	uint8_t reporting; /* FLAG_SET while no CPU may halt */
#endif
};

#define COUNT_BASE  0x9c9c9c9cU
#define COUNT_LIMIT 15U
#define FLAG_SET    0x96
#define FLAG_HELD   0x97

/* Only its own CPU writes one, except that another may clear the flags of a dead CPU. */
extern HIDDEN volatile struct cpu_state unspool_cpus[CPU_SLOTS];

/* Zero unless the CPU is in a panic. */
INLINE unsigned stage_of(unsigned cpu)
{
	uint32_t stage = unspool_cpus[HAS_SMP ? cpu : 0].stage - COUNT_BASE;

	return stage <= COUNT_LIMIT ? stage : 0;
}

INLINE void set_stage(unsigned cpu, unsigned stage)
{
	unspool_cpus[HAS_SMP ? cpu : 0].stage = COUNT_BASE + stage;
}

#endif
