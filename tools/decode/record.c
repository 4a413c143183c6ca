// SPDX-License-Identifier: MIT
#include "record.h"

static bool check_framing(GBytes *bytes, size_t intact, struct record_header *header,
			  GError **error)
{
	size_t size;
	const uint8_t *record = g_bytes_get_data(bytes, &size);

	switch (parser_of(targets[0])->find(record, size, header)) {
	case RECORD_ABSENT:
		return fail(error, "the record is cut off in its header");
	case RECORD_SHORT:
		return fail(error, "the record is cut off: it has %zu of its %u bytes", size,
			    header->body + header->size);
	case RECORD_DAMAGED:
		if (intact >= size || header->body + (size_t)header->size != size ||
		    header->body > intact)
			return fail(error, "the record is damaged: its checksum is wrong");
		break;
	case RECORD_VALID:
		break;
	}
	return header->version == RECORD_VERSION ||
	       fail(error, "the record has format version %u, and needs a newer unspool",
		    header->version);
}

static const struct target *find_target(const uint8_t *record, const struct record_header *header,
					GError **error)
{
	g_autofree char *known = target_names();
	unsigned machine, address_size;
	const struct target *target;

	if (!parser_of(targets[0])->identify(record, header, &machine, &address_size)) {
		fail(error, "the record is malformed: it names no architecture");
		return NULL;
	}
	target = target_find(machine, address_size);
	if (!target)
		fail(error,
		     "the record is from an unknown architecture (ELF machine %u), not one of %s",
		     machine, known);
	return target;
}

struct crash *record_read(GBytes *bytes, size_t intact, GError **error)
{
	const uint8_t *record = g_bytes_get_data(bytes, NULL);
	struct record_header header;
	const struct target *target;
	struct crash *crash;

	if (!check_framing(bytes, intact, &header, error))
		return NULL;
	target = find_target(record, &header, error);
	if (!target)
		return NULL;

	crash = crash_new(FORM_RECORD);
	crash->kind = "PANIC";
	crash->target = target;
	crash->address_size = target->address_size;
	crash->bytes = g_bytes_ref(bytes);
	crash->intact = intact;
	if (!parser_of(target)->parse(crash, record, &header, intact)) {
		fail(error, "the record is malformed, although its checksum is right");
		crash_free(crash);
		return NULL;
	}
	crash_sort_memory(crash);
	if (header.flags & RECORD_OPEN)
		crash_remark(
			crash->faults,
			"the record ends after the crashed task: a reset or a fault came before the rest was saved, or the upload is cut off");
	if (!(header.flags & RECORD_CUT))
		return crash;

	crash_remark(crash->notes, "the store was too small for every frame and task");
	if (!crash_task(crash, crash->tasks->len - 1)->end)
		crash_task(crash, crash->tasks->len - 1)->end = RECORD_FULL_TEXT;
	return crash;
}
