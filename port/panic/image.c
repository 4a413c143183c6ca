// SPDX-License-Identifier: MIT
/* The module for the user's own image, made afresh each time so that a crash cannot damage it. */
#include "../../core/source/packed/table.h"
#include "port.h"

/* Three words and "GNU\0". */
#define NOTE_HEADER_SIZE 16

/* Distances from the struct link_layout, which no relocation touches. */
struct link_range {
	int32_t start, end;
};

/* Written by port/ld/unspool-layout.ld. Without the fragment, only a zero @self exists. */
struct link_layout {
	uint64_t self; /* its link-time address */
	struct link_range text, build_id_note, eh_frame, eh_frame_hdr, debug_frame, exidx, extab;
};

extern HIDDEN const struct link_layout unspool_link_layout;

/* The room that the link sets aside for a packed table. Without one, it is empty. */
extern HIDDEN const uint8_t unspool_table[], unspool_table_end[];

ALWAYS_INLINE void locate_table(struct unspool_bytes *bytes, const struct link_range *range)
{
	bytes->start = (const void *)offset_by((unspool_addr)&unspool_link_layout, range->start);
	bytes->end = (const void *)offset_by((unspool_addr)&unspool_link_layout, range->end);
}

ALWAYS_INLINE void use_fragment(struct unspool_module *image)
{
	const struct link_layout *layout = &unspool_link_layout;

	if (UNSPOOL_ARCH_MAY_MOVE)
		image->bias = (unspool_addr)layout - (unspool_addr)layout->self;
	image->text.start = offset_by((unspool_addr)layout, layout->text.start);
	image->text.end = offset_by((unspool_addr)layout, layout->text.end);
	if (HAS_DWARF) {
		locate_table(&image->eh_frame, &layout->eh_frame);
		locate_table(&image->eh_frame_hdr, &layout->eh_frame_hdr);
		locate_table(&image->debug_frame, &layout->debug_frame);
	}
	if (HAS_EHABI) {
		locate_table(&image->exidx, &layout->exidx);
		locate_table(&image->extab, &layout->extab);
	}
	locate_table(&image->build_id, &layout->build_id_note);
	if (layout->build_id_note.start != layout->build_id_note.end)
		image->build_id.start = (const char *)image->build_id.start + NOTE_HEADER_SIZE;
}

#if ONE_STORE
ALWAYS_INLINE const struct unspool_store *own_store(void)
{
	return &unspool_port.store;
}
#endif

#if ONE_IMAGE
ALWAYS_INLINE const struct unspool_space *own_space(void)
{
	return &unspool_port.space;
}

/* Each caller takes one field, and the compiler works out no more than that. */
ALWAYS_INLINE struct unspool_module own_module(void)
{
	struct unspool_module image;

	image.name = NULL;
	image.bias = 0;
	image.frame_pointers = false;
	image.red_zone = PORT_HAS(red_zone);
	image.execute_only = PORT_HAS(execute_only);
	if (HAS_PACKED) {
		image.packed.start = unspool_table;
		image.packed.end = unspool_table_end;
		if (UNSPOOL_ARCH_MAY_MOVE)
			image.bias = (unspool_addr)unspool_table -
				     packed_range_start(unspool_table + PACKED_AT_SELF);
		image.text.start =
			packed_range_start(unspool_table + PACKED_AT_RANGES) + image.bias;
		image.text.end = image.text.start;
		image.build_id.start = unspool_table + PACKED_AT_ID;
		image.build_id.end = unspool_table + PACKED_AT_ID + packed_id_size(unspool_table);
	} else {
		image.packed.start = image.packed.end = NULL;
		use_fragment(&image);
	}
	return image;
}

ALWAYS_INLINE struct unspool_range own_stack(void)
{
	return (struct unspool_range)UNSPOOL_RANGE(unspool_fault_stack, unspool_fault_stack_top);
}

INLINE void own_feed(void)
{
	port_feed();
}

INTERNAL const struct unspool_space *open_space(struct report_space *room)
{
	(void)room;
	return own_space();
}
#else
UNSPOOL_API void unspool_image(struct unspool_module *image)
{
	volatile uint8_t *byte = (volatile uint8_t *)image;

	for (size_t n = 0; n < sizeof(*image); n++)
		byte[n] = 0;

	if (SETS(name))
		image->name = unspool_port.name;
	image->frame_pointers = PORT_HAS(frame_pointers);
	image->red_zone = PORT_HAS(red_zone);
	image->execute_only = PORT_HAS(execute_only);
	if (FINDS(HAS_FRAGMENT) && (TAILORED || unspool_link_layout.self))
		use_fragment(image);
#if HAS_PACKED && FINDS(TABLES_PACKED)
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
UNSPOOL_API const struct unspool_space *unspool_self(struct unspool_self *self)
{
	const struct unspool_space *given = &unspool_port.space;
	bool has_list = SETS(space_module_count) && given->module_count;

	copy_bytes(&self->space, given, sizeof(*given));
	if (has_list &&
	    (!CONFIG_UNSPOOL_HOOKS || unspool_find_module(given, (unspool_addr)find_listed)))
		return &self->space;

	unspool_image(&self->image);
	self->space.modules = &self->image;
	self->space.module_count = 1;
	if (has_list)
		self->space.find_module = find_listed;
	return &self->space;
}

INTERNAL const struct unspool_space *open_space(struct report_space *room)
{
	struct unspool_space *space = &room->self.space;

	unspool_self(&room->self);
	if (HAS_WATCHDOG)
		space->feed_watchdog = port_feed;
	space->panic_stack.start = (unspool_addr)unspool_fault_stack;
	space->panic_stack.end = (unspool_addr)unspool_fault_stack_top;
	return space;
}
#endif
