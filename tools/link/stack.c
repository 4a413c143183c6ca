// SPDX-License-Identifier: MIT
/* Finds the hooks and the library in a linked image, and has the analysis measure their stack. */
#include <inttypes.h>

#include "../analysis/stack.h"
#include "verb.h"

#define LIBRARY_FILE "unspool.c"

static void add_function(GArray *functions, const struct image *image, uint64_t pointer)
{
	const struct symbol *function = image_function(image, pointer);

	/* A pointer may have a bit set for the instruction set. */
	if (function && pointer - function->start <= 1)
		pointer = function->start;
	g_array_append_val(functions, pointer);
}

/* Returns false if some hook cannot be read. */
static bool find_hooks(const struct facts *facts, const struct linked *linked,
		       const struct image *image, GArray *hooks)
{
	const struct item *stub = facts_item(facts, "stub", "unwind");
	uint64_t stubs = facts_item(facts, "address", "space.stubs")->value;
	uint64_t count = facts_item(facts, "number", "space.stub_count")->value, hook;

	for_each_item(item, facts)
		if (is_equal(item->kind, "hook") && item->value)
			add_function(hooks, image, item->value);
	for (uint64_t n = 0; n < count; n++) {
		/* Stubs that are filled in at run time are those of the ready ports. */
		if (!linked_word(linked, stubs + n * stub->size + stub->offset,
				 linked->elf.address_size, &hook))
			break;
		if (hook)
			add_function(hooks, image, hook);
	}
	return !facts->port_varies;
}

/* An object's local symbols follow the name of its source file. */
static void find_library(const struct linked *linked, const struct image *image, GArray *library)
{
	struct elf_symbol symbol;
	bool inside = false;

	for (size_t n = 0; elf_symbol(&linked->symbols, n, &symbol); n++)
		if (symbol.type == STT_FILE)
			inside = g_str_has_suffix(symbol.name, LIBRARY_FILE);
		else if (inside && symbol.type == STT_FUNC && symbol.binding == STB_LOCAL)
			add_function(library, image, symbol.value);
}

static uint64_t value_of(const struct stack_bound *bound, bool hooks_known)
{
	return bound->doubt || !hooks_known ? FACT_UNKNOWN : bound->bytes;
}

void raise_stack_facts(struct facts *facts, const struct image *image, struct words *notes)
{
	g_autoptr(GArray) hooks = array_of(uint64_t), library = array_of(uint64_t);
	struct stack_question question = { hooks, library, 0 };
	struct linked linked = { .elf = *image->elf };
	struct stack_bound hook, panic;
	const struct symbol *doubtful;
	struct range entry;
	bool known;

	if (!facts_value(facts, "HAS_PORT") ||
	    !elf_symbols_of_type(&linked.elf, SHT_SYMTAB, &linked.symbols) ||
	    (!image_lookup(image, "unspool_panic_main", &entry) &&
	     !image_lookup(image, "unspool_panic_at", &entry)))
		return;
	question.entry = entry.start;
	known = find_hooks(facts, &linked, image, hooks);
	find_library(&linked, image, library);
	stack_measure(image, &question, &hook, &panic);
	known &= library->len > 0;

	facts_raise(facts, "HOOK_STACK", value_of(&hook, known));
	facts_raise(facts, "PANIC_STACK", value_of(&panic, known));
	facts_raise(facts, "PANIC_STACK_SEEN", panic.bytes);
	doubtful = image_function(image, panic.doubtful);
	if (panic.doubt)
		words_add(notes,
			  printed("the panic stack has spare room, since %s %s",
				  doubtful ? doubtful->name
					   : printed("the code at 0x%" PRIx64, panic.doubtful),
				  panic.doubt));
	else if (facts->port_varies)
		words_add(notes, "the panic stack has spare room, since the port is not constant");
}
