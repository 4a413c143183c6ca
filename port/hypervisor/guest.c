// SPDX-License-Identifier: MIT
/* A guest as a space. Nothing here makes a pointer from a guest's address. */
#include "guest.h"

#define SMALLEST_PAGE 0x1000U

UNSPOOL_API bool unspool_guest_read(const struct unspool_guest *guest, unspool_addr address,
				    void *to, size_t size)
{
	uint8_t *out = to;

	if (size && address + size - 1 < address)
		return false;
	while (size) {
		size_t piece = SMALLEST_PAGE - address % SMALLEST_PAGE;
		uint64_t physical = address;

		if (piece > size)
			piece = size;
		if (!translate(guest, &physical) ||
		    !guest->read(guest->context, physical, out, piece))
			return false;
		address += piece;
		out += piece;
		size -= piece;
	}
	return true;
}

static void forget_table(struct unspool_bytes *table)
{
	table->start = table->end = NULL;
}

static bool fetch(const struct unspool_guest *guest, struct unspool_bytes *table,
		  struct unspool_range range, uint32_t *buffer, size_t words)
{
	size_t size = range.end - range.start;

	forget_table(table);
	if (range.end <= range.start || (size - 1) / sizeof(*buffer) >= words ||
	    !unspool_guest_read(guest, range.start, buffer, size))
		return false;
	table->start = buffer;
	table->end = (const uint8_t *)buffer + size;
	table->shift = range.start - (unspool_addr)buffer;
	return true;
}

#if HAS_DWARF
/* With the guest's own .eh_frame_hdr, or none, it could make each step scan the whole table. */
UNSPOOL_API bool unspool_guest_fetch_eh_frame(struct unspool_guest *guest,
					      struct unspool_range range, uint32_t *buffer,
					      size_t words)
{
	struct unspool_module *module = &guest->module;

	forget_table(&module->eh_frame_hdr);
	forget_table(&module->index);
	if (fetch(guest, &module->eh_frame, range, buffer, words)) {
		size_t used = (bytes_size(&module->eh_frame) - 1) / sizeof(*buffer) + 1;

		unspool_index(module, buffer + used, words - used);
	}
	if (!module->index.start)
		forget_table(&module->eh_frame);
	return module->index.start != NULL;
}
#endif

#if HAS_PACKED
UNSPOOL_API bool unspool_guest_fetch_packed(struct unspool_guest *guest, struct unspool_range range,
					    uint32_t *buffer, size_t words)
{
	if (!fetch(guest, &guest->module.packed, range, buffer, words))
		return false;
	unspool_packed_attach(&guest->module);
	return true;
}
#endif

/* Without hooks, the core would load from a guest's address as if it were the host's. */
#if CONFIG_UNSPOOL_HOOKS
static bool read_hook(void *context, unspool_addr address, void *to, size_t size)
{
	return unspool_guest_read(context, address, to, size);
}

static void clear(void *object, size_t size)
{
	for (volatile uint8_t *byte = object; size; size--)
		*byte++ = 0;
}

/* The host cannot know the guest's stacks, so its page tables alone say what may be read. */
UNSPOOL_API const struct unspool_space *unspool_guest_space(struct unspool_guest *guest)
{
	struct unspool_space *space = &guest->space;

	guest->all.start = 0;
	guest->all.end = (unspool_addr)-1;

	clear(space, sizeof(*space));
	space->modules = &guest->module;
	space->module_count = 1;
	space->readable = &guest->all;
	space->readable_count = 1;
	space->context = guest;
	space->read = read_hook;
	space->signature_mask = signature_mask(guest);
	return space;
}

UNSPOOL_API struct unspool_end unspool_guest_print(const struct unspool_writer *writer,
						   struct unspool_guest *guest,
						   const struct unspool_regs *regs)
{
	static const struct unspool_options options = { .max_frames = UNSPOOL_GUEST_MAX_FRAMES };
	struct unspool_regs own;
	unspool_addr status;

	copy_bytes(&own, regs, sizeof(own));
	if (unspool_regs_get(regs, UNSPOOL_REG_STATUS, &status))
		unspool_regs_set(&own, UNSPOOL_REG_STATUS, own_status(status));
	return unspool_print(writer, unspool_guest_space(guest), &own, &options);
}
#endif
