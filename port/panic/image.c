// SPDX-License-Identifier: MIT
/* The module for the user's own image, made afresh each time so that a crash cannot damage it. */
#include "layout.h"

/* Three words and "GNU\0". */
#define NOTE_HEADER_SIZE 16

static void locate(struct unspool_bytes *bytes, const struct link_range *range, unspool_addr bias)
{
	bytes->start = (const void *)((unspool_addr)range->start + bias);
	bytes->end = (const void *)((unspool_addr)range->end + bias);
}

static void use_fragment(struct unspool_module *image, const struct link_layout *layout)
{
	unspool_addr bias = (unspool_addr)layout - (unspool_addr)layout->self;

	image->bias = bias;
	image->text.start = (unspool_addr)layout->text.start + bias;
	image->text.end = (unspool_addr)layout->text.end + bias;
	if (CONFIG_UNSPOOL_DWARF) {
		locate(&image->eh_frame, &layout->eh_frame, bias);
		locate(&image->eh_frame_hdr, &layout->eh_frame_hdr, bias);
		locate(&image->debug_frame, &layout->debug_frame, bias);
	}
	if (CONFIG_UNSPOOL_EHABI) {
		locate(&image->exidx, &layout->exidx, bias);
		locate(&image->extab, &layout->extab, bias);
	}
	locate(&image->build_id, &layout->build_id_note, bias);
	if (bytes_size(&image->build_id) > NOTE_HEADER_SIZE)
		image->build_id.start = (const char *)image->build_id.start + NOTE_HEADER_SIZE;
}

void unspool_image(struct unspool_module *image)
{
	volatile uint8_t *byte = (volatile uint8_t *)image;
	size_t n;

	for (n = 0; n < sizeof(*image); n++)
		byte[n] = 0;

	image->name = unspool_port.name;
	image->frame_pointers = unspool_port.frame_pointers;
	image->red_zone = unspool_port.red_zone;
	image->execute_only = unspool_port.execute_only;
	if (CONFIG_UNSPOOL_FRAGMENT && unspool_link_layout.self)
		use_fragment(image, &unspool_link_layout);
#if CONFIG_UNSPOOL_PACKED
	image->packed.start = unspool_table;
	image->packed.end = unspool_table_end;
	unspool_packed_attach(image);
#endif
}

static const struct unspool_module *find_listed(void *context, unspool_addr address)
{
	(void)context;
	return unspool_find_module(&unspool_port.space, address);
}

/* A space has one array of modules, so the user's are reached through the hook. */
const struct unspool_space *unspool_self(struct unspool_self *self)
{
	const struct unspool_space *given = &unspool_port.space;

	if (given->module_count &&
	    (!CONFIG_UNSPOOL_HOOKS || unspool_find_module(given, (unspool_addr)find_listed)))
		return given;

	unspool_image(&self->image);
	copy_bytes(&self->space, given, sizeof(*given));
	self->space.modules = &self->image;
	self->space.module_count = 1;
	if (CONFIG_UNSPOOL_HOOKS && given->module_count)
		self->space.find_module = find_listed;
	return &self->space;
}
