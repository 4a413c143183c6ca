/* SPDX-License-Identifier: MIT */
/*
 * For hypervisors on x86_64 and AArch64: the trace of a guest, read through its page tables. The
 * guest is not trusted. Whatever its memory holds, the host neither faults nor waits for long.
 */
#ifndef UNSPOOL_GUEST_H
#define UNSPOOL_GUEST_H

#include <unspool/unspool.h>

#define UNSPOOL_GUEST_MAX_FRAMES 64

/* The guest's own registers. Zeroed, they say that its paging is off. */
struct unspool_paging {
	uint64_t cr0, cr3, cr4;		   /* x86_64, in long mode */
	uint64_t sctlr, tcr, ttbr0, ttbr1; /* AArch64, those of EL1 */
};

struct unspool_guest {
	/*
	 * Copies guest-physical memory, never across a 4 KiB boundary. The guest chooses @address:
	 * return false unless it is that guest's RAM.
	 */
	bool (*read)(void *context, uint64_t address, void *to, size_t size);
	void *context;
	struct unspool_paging paging;

	/* Its kernel, at guest-virtual addresses. Tables are the host's own, or fetched below. */
	struct unspool_module module;

	struct unspool_space space; /* private */
	struct unspool_range all;   /* private */
};

/* Copies guest-virtual memory. False if any of it is not mapped, or is not RAM. */
UNSPOOL_API bool unspool_guest_read(const struct unspool_guest *guest, unspool_addr address,
				    void *to, size_t size);

/*
 * Each copies a table from the guest's @range into @buffer, where the guest cannot change it, and
 * gives it to guest->module. False, with no such table left there, if it cannot be read or does not
 * fit. .eh_frame needs module.text, and half its size again for an index.
 */
UNSPOOL_API bool unspool_guest_fetch_eh_frame(struct unspool_guest *guest,
					      struct unspool_range range, uint32_t *buffer,
					      size_t words);
UNSPOOL_API bool unspool_guest_fetch_packed(struct unspool_guest *guest, struct unspool_range range,
					    uint32_t *buffer, size_t words);

/* For a cursor or a record. A guest can map a stack without end, so set options.max_frames. */
UNSPOOL_API const struct unspool_space *unspool_guest_space(struct unspool_guest *guest);

/* Prints at most UNSPOOL_GUEST_MAX_FRAMES frames, and why the walk ended. */
UNSPOOL_API struct unspool_end unspool_guest_print(const struct unspool_writer *writer,
						   struct unspool_guest *guest,
						   const struct unspool_regs *regs);

#endif
