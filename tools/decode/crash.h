/* SPDX-License-Identifier: MIT */
/*
 * One crash, in the same form whatever it was read from. Addresses are of run time.
 *
 *	input -> record, log or core -> struct crash -> resolve -> text, JSON or a core
 */
#ifndef TOOLS_DECODE_CRASH_H
#define TOOLS_DECODE_CRASH_H

#include "../image/image.h"
#include "../target/paging.h"

#define FINGERPRINT_DIGITS 16

struct build;
struct code_place;

struct crash_module {
	const char *name;
	uint8_t id[IMAGE_ID_MAX];
	size_t id_size;
	bool sampled; /* @id is a checksum of some of its code */
	bool frame_pointers, red_zone;
	uint64_t bias, start, end;

	struct build *build; /* its ELF file, once found */
	bool verified;	     /* and known to be the right one */
	bool by_address;     /* or else the only one with code there */
	bool has_near_miss;  /* an ELF file has code there, but other code */
};

struct crash_frame {
	uint64_t pc, sp;
	uint32_t number;
	bool has_sp, interrupted, sure;
	bool target_only; /* a stub's layout or an interpreter gave it */
	const char *stack, *label;
	uint32_t period, hidden; /* this many more frames repeat the last @period */
	uint32_t cut;		 /* lines left out before it */

	/* What the target printed beside the PC, if anything. */
	enum {
		OFFSET_NONE,
		OFFSET_IN_FUNCTION,
		OFFSET_IN_MODULE
	} offset_kind;
	uint64_t offset;

	const struct crash_module *module;
	const struct code_place *place;
};

struct crash_register {
	unsigned number;
	uint64_t value;
};

/* A report names its registers, and does not say whose names they are. */
struct printed_register {
	char name[9];
	unsigned size;
	uint64_t value;
};

struct crash_task {
	const char *name; /* NULL for the one that crashed */
	unsigned id;
	GArray *registers; /* struct crash_register */
	bool interrupted, unsure;
	bool overflowed;
	const char *diagnosis; /* what a walk on the host made of the registers, or NULL */
	bool start_unknown;    /* a log does not say whether the first PC is a return address */

	/* In a dump of physical memory: its page tables, or else what to add to a high address. */
	struct page_tables tables;
	uint64_t shift;

	GArray *frames;	 /* struct crash_frame */
	const char *end; /* why there are no more; NULL if the input stops short of that */
	uint64_t where;
	bool has_where;
};

struct crash_memory {
	uint64_t start, end;
	const uint8_t *bytes;
};

struct crash_stack {
	uint64_t start, end;
	const char *name;
};

/* One of the user's own keys. */
struct crash_key {
	const char *name;
	const char *text; /* NULL if its value is @number */
	uint64_t number;
};

/* A variable or a piece of memory that the user chose to save. */
struct crash_region {
	const char *name;
	uint64_t address;
	const uint8_t *bytes;
	size_t size;
};

/* What the device was doing. A text is NULL if the record does not say. */
struct crash_context {
	const char *version, *device;
	GString *log;
	bool has_uptime;
	uint64_t uptime; /* in milliseconds */
	GArray *keys;	 /* struct crash_key */
	GArray *regions; /* struct crash_region */
};

enum crash_form {
	FORM_RECORD,
	FORM_REPORT,
	FORM_CORE,
};

struct crash {
	enum crash_form form;
	const struct target *target; /* NULL for a report, until its ELF file is found */
	unsigned address_size;
	unsigned line;	    /* in its log, or 0 */
	const char *sender; /* what that log adds to each of its lines, or NULL */

	const char *kind, *message, *cause;
	int cpu; /* or -1 */
	unsigned later_crashes;
	bool maybe_more;
	struct crash_context context;

	GArray *modules;	   /* struct crash_module */
	GPtrArray *tasks;	   /* struct crash_task, the crashed one first */
	GArray *printed_registers; /* struct printed_register, of the crashed task */

	/* What the host needs to walk the stacks. */
	GArray *memory;	   /* struct crash_memory */
	GArray *stacks;	   /* struct crash_stack */
	GArray *entries;   /* struct range */
	GArray *sentinels; /* uint64_t */
	uint64_t signature_mask;
	unsigned vector_length; /* as in struct unspool_space */
	bool user_mode;

	GPtrArray *notes;  /* strings: what to know when reading it */
	GPtrArray *faults; /* strings: how it is damaged or incomplete */

	bool was_tried; /* it has been resolved, unless it has no fingerprint */
	char fingerprint[FINGERPRINT_DIGITS + 1];
	unsigned culprit;	    /* the index of the first frame that is part of the bug */
	unsigned culprit_inlined;   /* how many of its innermost locations are not */
	const char *nearest_caller; /* with no such frame, a function that was found on the stack */

	GStringChunk *strings;
	GBytes *bytes; /* that @memory and names may point into */
	size_t intact; /* how many of a record's are known */
};

/* Where readers deliver. @crash takes the crash over, and @line is 0 unless the input is a log. */
struct crash_sink {
	void (*crash)(void *context, struct crash *crash);
	void (*problem)(void *context, unsigned line, const char *message);
	void (*preview)(void *context, struct crash *crash); /* in a live log, before @crash */
	void *context;
};

void sink_problem(const struct crash_sink *sink, unsigned line, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

struct crash *crash_new(enum crash_form form);
void crash_free(struct crash *crash);

/* Adds a copy, unless the crash has that module already. */
void crash_add_module(struct crash *crash, const struct crash_module *module);
struct crash_task *crash_add_task(struct crash *crash, const char *name);

/* The firmware or kernel itself, as opposed to a ROM or a driver. @crash has been matched. */
const struct crash_module *crash_main_module(const struct crash *crash);

static inline struct crash_task *crash_task(const struct crash *crash, unsigned n)
{
	return g_ptr_array_index(crash->tasks, n);
}

/* Visits each task through the pointer @task, which it declares. */
#define for_each_task(task, crash)                                                                 \
	for (struct crash_task **next_ = (void *)(crash)->tasks->pdata, *(task);                   \
	     next_ && next_ < (struct crash_task **)(crash)->tasks->pdata + (crash)->tasks->len && \
	     ((task) = *next_);                                                                    \
	     next_++)

/* NULL if there is none. */
struct crash_frame *last_frame(GArray *frames);

bool task_is_complete(const struct crash_task *task);

/* Where the status that an RTOS gives begins in the task's name, at " [", or NULL. */
const char *task_status(const struct crash_task *task);

/* False for a line with only a status, such as that of the running task, whose trace came first. */
bool task_has_trace(const struct crash_task *task);
bool task_register(const struct crash_task *task, unsigned dwarf_number, uint64_t *value);

static inline uint64_t frame_site(const struct crash_frame *frame)
{
	return frame->pc - !frame->interrupted;
}

/* A link-time address in @module, for a target whose addresses wrap at its own width. */
uint64_t link_address(const struct crash *crash, const struct crash_module *module,
		      uint64_t address);

/* A copy that lasts as long as the crash. NULL gives NULL. */
const char *crash_string(struct crash *crash, const char *text);

/* Adds to ->notes or ->faults, unless it is there already. */
void crash_remark(GPtrArray *remarks, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Call it after adding memory, and before crash_read(). */
void crash_sort_memory(struct crash *crash);

/* From the crash's own memory. */
bool crash_read(const struct crash *crash, uint64_t address, void *to, size_t size);

#endif
