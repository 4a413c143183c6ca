// SPDX-License-Identifier: MIT
/* The modules and stacks of this process. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <unspool/posix.h>

#include "../../core/source/dwarf/dwarf.h"

static const char *segment_start(const struct dl_phdr_info *object, const ElfW(Phdr) * segment)
{
	return (const char *)(object->dlpi_addr + segment->p_vaddr);
}

static const char *segment_end(const struct dl_phdr_info *object, const ElfW(Phdr) * segment)
{
	return segment_start(object, segment) + segment->p_memsz;
}

static size_t round_up(size_t size, size_t unit)
{
	return (size + unit - 1) & ~(unit - 1);
}

static void find_build_id(struct unspool_module *module, const char *at, const char *end,
			  size_t alignment)
{
	while (end - at >= (ptrdiff_t)sizeof(ElfW(Nhdr))) {
		const ElfW(Nhdr) *note = (const void *)at;
		const char *data = at + round_up(sizeof(*note) + note->n_namesz, alignment);

		if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(note + 1, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU))) {
			module->build_id.start = data;
			module->build_id.end = data + note->n_descsz;
		}
		at = data + round_up(note->n_descsz, alignment);
	}
}

/* Other data may follow the last record, with a zero length between them. */
static const char *end_of_records(const char *at, const char *limit)
{
	uint32_t length;

	while (limit - at >= (ptrdiff_t)sizeof(length)) {
		memcpy(&length, at, sizeof(length));
		if (length == UINT32_MAX) /* the 64-bit form, which no linker makes for a process */
			return limit;
		if (!length || length > (size_t)(limit - at) - sizeof(length))
			break;
		at += sizeof(length) + length;
	}
	return at;
}

/* No program header bounds .eh_frame, but .eh_frame_hdr points to its start. */
static void find_eh_frame(struct unspool_module *module, const struct dl_phdr_info *object)
{
	const char *header = module->eh_frame_hdr.start, *start;
	int32_t offset;
	size_t n;

	if (bytes_size(&module->eh_frame_hdr) < 8 ||
	    header[1] != (DW_EH_PE_pcrel | DW_EH_PE_sdata4))
		return;
	memcpy(&offset, header + 4, sizeof(offset));
	start = header + 4 + offset;

	for (n = 0; n < object->dlpi_phnum; n++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[n];

		if (segment->p_type == PT_LOAD && start >= segment_start(object, segment) &&
		    start < segment_end(object, segment)) {
			module->eh_frame.start = start;
			module->eh_frame.end = end_of_records(start, segment_end(object, segment));
		}
	}
}

static const char *name_of(const struct dl_phdr_info *object)
{
	return *object->dlpi_name ? basename(object->dlpi_name) : program_invocation_short_name;
}

static struct unspool_module describe(const struct dl_phdr_info *object)
{
	struct unspool_module module = {
		.name = name_of(object),
		.bias = object->dlpi_addr,
		.red_zone = true,
	};
	size_t n;

	for (n = 0; n < object->dlpi_phnum; n++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[n];
		const char *start = segment_start(object, segment);
		const char *end = segment_end(object, segment);

		if (segment->p_type == PT_NOTE) {
			find_build_id(&module, start, end, segment->p_align == 8 ? 8 : 4);
		} else if (segment->p_type == PT_GNU_EH_FRAME) {
			module.eh_frame_hdr.start = start;
			module.eh_frame_hdr.end = end;
		}
	}
	find_eh_frame(&module, object);
	return module;
}

/* Each code segment is a module, since what lies between two of them may not be readable. */
static int add_object(struct dl_phdr_info *object, size_t size, void *context)
{
	struct unspool_module module = describe(object), *modules;
	struct unspool_process *process = context;
	size_t n, *count = &process->space.module_count;

	(void)size;
	for (n = 0; n < object->dlpi_phnum; n++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[n];

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		modules = reallocarray(process->modules, *count + 1, sizeof(module));
		if (!modules)
			return ENOMEM;
		module.text.start = (unspool_addr)segment_start(object, segment);
		module.text.end = (unspool_addr)segment_end(object, segment);
		module.execute_only = !(segment->p_flags & PF_R);
		modules[(*count)++] = module;
		process->space.modules = process->modules = modules;
	}
	return 0;
}

static void add_stack(struct unspool_process *process, char *start, size_t size, const char *name)
{
	process->stacks[process->space.stack_count++] =
		(struct unspool_stack){ UNSPOOL_RANGE(start, start + size), name };
}

/* The signal stack comes first, since it may be an array on the other. */
static int add_stacks(struct unspool_process *process)
{
	pthread_attr_t attributes;
	stack_t signal_stack;
	void *start;
	size_t size;
	int error;

	process->space.stacks = process->stacks;
	if (!sigaltstack(NULL, &signal_stack) && !(signal_stack.ss_flags & SS_DISABLE))
		add_stack(process, signal_stack.ss_sp, signal_stack.ss_size, "signal");

	error = pthread_getattr_np(pthread_self(), &attributes);
	if (error)
		return error;
	error = pthread_attr_getstack(&attributes, &start, &size);
	pthread_attr_destroy(&attributes);
	if (!error)
		add_stack(process, start, size, "thread");
	return error;
}

const struct unspool_space *unspool_process_scan(struct unspool_process *process)
{
	int error;

	process->space.module_count = 0;
	process->space.stack_count = 0;
	process->space.user_mode = true;
	process->space.generation++;

	error = dl_iterate_phdr(add_object, process);
	if (!error)
		error = add_stacks(process);
	if (error) {
		errno = error;
		return NULL;
	}
	return &process->space;
}

void unspool_process_free(struct unspool_process *process)
{
	free(process->modules);
	process->space.modules = process->modules = NULL;
	process->space.module_count = 0;
}
