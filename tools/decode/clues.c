// SPDX-License-Identifier: MIT
#include "clues.h"

#include "../target/isa.h"
#include "builds.h"
#include "machine.h"
#include "places.h"

#define SCANNED_WORDS  256
#define MAX_LOOP_BYTES 16384

static bool stack_pointer(const struct crash *crash, uint64_t *sp)
{
	return task_register(crash_task(crash, 0),
			     crash->target->dwarf_number(crash->target->sp_column), sp);
}

const char *crashed_stack_name(const struct crash *crash)
{
	const struct crash_stack *nearest = NULL;
	uint64_t sp;

	if (!stack_pointer(crash, &sp))
		return NULL;
	for_each_in(struct crash_stack, stack, crash->stacks)
		if (stack->end >= sp && (!nearest || stack->end < nearest->end))
			nearest = stack;
	return nearest ? nearest->name : NULL;
}

/* The place of the call that returns to @pc, or NULL if none does. */
static const struct code_place *call_before(const struct crash *crash, uint64_t pc)
{
	for_each_in(struct crash_module, module, crash->modules) {
		uint64_t site = link_address(crash, module, pc) - 1;

		if (module->build && build_holds_code(module->build, site) &&
		    machine_of(crash->target)->follows_call(crash, module, pc))
			return build_place(module->build, site);
	}
	return NULL;
}

/* Would a walk go well, if a function had just returned to @pc and left @sp? */
static bool leads_on(const struct crash *crash, uint64_t pc, uint64_t sp)
{
	const struct target *target = crash->target;
	const struct crash_register start[] = { { target->dwarf_number(target->pc_column), pc },
						{ target->dwarf_number(target->sp_column), sp } };
	g_autoptr(GArray) given = array_of(struct crash_register);
	g_autoptr(GArray) registers = array_of(struct crash_register);
	g_autoptr(GArray) frames = array_of(struct crash_frame);
	struct crash_task from = { .registers = g_array_append_vals(given, start, 2) };
	struct crash_task to = { .registers = registers, .frames = frames };

	machine_of(target)->walk(crash, &from, &to);
	return task_is_complete(&to) || (frames->len > 2 && last_frame(frames)->sure);
}

/* An unused slot of a frame may hold a return address from long ago, from which no walk leads. */
const struct code_place *nearest_call(const struct crash *crash)
{
	const struct code_place *first = NULL, *place;
	uint64_t at, word = 0;

	if (!stack_pointer(crash, &at))
		return NULL;
	for (unsigned n = 0; n < SCANNED_WORDS; n++, at += crash->address_size) {
		if (!crash_read(crash, at, &word, crash->address_size))
			continue;
		word &= ~crash->signature_mask;
		/* The low bit may name an instruction set. */
		place = word & 1 ? call_before(crash, word - 1) : NULL;
		word -= !!place;
		place = place ? place : call_before(crash, word);
		if (place && leads_on(crash, word, at + crash->address_size))
			return place;
		first = first ? first : place;
	}
	return first;
}

static void decode_at(const struct image *image, uint64_t address, struct insn *insn)
{
	size_t size = 0;
	const uint8_t *bytes =
		ranges_find(image->data, address) ? NULL : image_bytes(image, address, &size);

	isa_decode(isa_at(image, address), bytes, size, address, false, insn);
}

/* Any loop through @site has a branch, at @from or later, that leads back over it. */
static bool find_loop(const struct image *image, const struct symbol *function, uint64_t site,
		      uint64_t from, struct range *loop)
{
	struct insn insn;

	for (uint64_t at = from; at < function->end && at - from < MAX_LOOP_BYTES;
	     at += insn.length) {
		decode_at(image, at, &insn);
		if ((insn.flow == FLOW_BRANCH ||
		     (insn.flow == FLOW_JUMP && insn.via == REG_ZERO)) &&
		    insn.target >= function->start && insn.target <= site) {
			*loop = (struct range){ insn.target, at + insn.length };
			return true;
		}
	}
	return false;
}

/* How many of the outermost locations of each are in the same functions. */
static unsigned shared_depth(GArray *a, GArray *b)
{
	unsigned depth = 0;

	while (depth < MIN(a->len, b->len) &&
	       !g_strcmp0(g_array_index(a, struct location, a->len - 1 - depth).function,
			  g_array_index(b, struct location, b->len - 1 - depth).function))
		depth++;
	return depth;
}

bool is_in_loop(const struct crash *crash, const struct crash_frame *frame, unsigned *inlined)
{
	struct build *build = frame->module->build;
	GArray *locations = frame->place->locations;
	unsigned depth = locations->len;
	struct range loop;
	struct insn insn;

	if (!frame->place->symbol ||
	    !find_loop(build->image, frame->place->symbol,
		       link_address(crash, frame->module, frame_site(frame)),
		       link_address(crash, frame->module, frame->pc), &loop))
		return false;
	for (uint64_t at = loop.start; at < loop.end && depth > 1; at += insn.length) {
		decode_at(build->image, at, &insn);
		depth = MIN(depth, shared_depth(locations, build_place(build, at)->locations));
	}
	*inlined = locations->len - MAX(depth, 1);
	return true;
}
