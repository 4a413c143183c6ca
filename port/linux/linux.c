// SPDX-License-Identifier: MIT
/* The running kernel as a space. */
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/version.h>

#include <unspool/linux.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
#define MODULE_TEXT(part, type) range_of(THIS_MODULE->part.base, THIS_MODULE->part.text_size)
#else
#define MODULE_TEXT(part, type) range_of(THIS_MODULE->mem[type].base, THIS_MODULE->mem[type].size)
#endif

extern const char unspool_linux_eh_frame_start[], unspool_linux_eh_frame_end[];

static struct unspool_module own, own_init;

/* Parts of its text are unmapped after boot, so none is read. */
static struct unspool_module kernel = {
	.text = { __START_KERNEL_map, MODULES_VADDR },
	.execute_only = true,
};

static struct unspool_range range_of(const void *start, size_t size)
{
	return (struct unspool_range)UNSPOOL_RANGE(start, start + size);
}

static bool holds(const struct unspool_range *range, unspool_addr address)
{
	return address >= range->start && address < range->end;
}

static bool has_init_code(void)
{
	return READ_ONCE(THIS_MODULE->state) == MODULE_STATE_COMING;
}

static const struct unspool_module *module_at(void *context, unspool_addr address)
{
	if (holds(&own.text, address))
		return &own;
	if (holds(&kernel.text, address))
		return &kernel;
	/* The kernel frees init code, and gives its addresses to others. */
	return has_init_code() && holds(&own_init.text, address) ? &own_init : NULL;
}

/* A system call or a new thread leaves nothing above its registers. */
static bool find_task_stack(void *context, unspool_addr address, struct unspool_stack *stack)
{
	stack->range.start = (unspool_addr)task_stack_page(current);
	stack->range.end = (unspool_addr)task_pt_regs(current);
	stack->name = NULL;
	return holds(&stack->range, address);
}

static bool read_carefully(void *context, unspool_addr address, void *to, size_t size)
{
	return !copy_from_kernel_nofault(to, (const void *)address, size);
}

/* The second is for while init code exists, so that no cache keeps its rules for longer. */
static const struct unspool_space task_spaces[] = {
	{ .find_module = module_at, .find_stack = find_task_stack },
	{ .find_module = module_at, .find_stack = find_task_stack, .generation = 1 },
};

/* Modules are not told where the interrupt stacks are. */
static const struct unspool_range upper_half = { 1UL << 63, ULONG_MAX };
static const struct unspool_space interrupt_space = {
	.readable = &upper_half,
	.readable_count = 1,
	.find_module = module_at,
	.find_stack = find_task_stack,
	.read = read_carefully,
};

const struct unspool_space *unspool_linux_space(void)
{
	if (!object_is_on_stack((void *)current_stack_pointer))
		return &interrupt_space;
	return &task_spaces[has_init_code()];
}

int unspool_linux_init(void)
{
	size_t words;
	u32 *index;

	own.name = THIS_MODULE->name;
	own.eh_frame.start = unspool_linux_eh_frame_start;
	own.eh_frame.end = unspool_linux_eh_frame_end;
	own_init = own;
	own_init.text = MODULE_TEXT(init_layout, MOD_INIT_TEXT);
	own_init.execute_only = true;
	own.text = MODULE_TEXT(core_layout, MOD_TEXT);

	words = unspool_index(&own, NULL, 0);
	index = kvmalloc_array(words, sizeof(*index), GFP_KERNEL);
	if (!index)
		return -ENOMEM;
	unspool_index(&own, index, words);
	return 0;
}

void unspool_linux_exit(void)
{
	kvfree(own.index.start);
	kvfree(kernel.packed.start);
}

#define IS_PLACED(module, function) is_placed(module, (unspool_addr)function, #function)

static bool is_placed(const struct unspool_module *module, unspool_addr function, const char *name)
{
	struct unspool_symbol_info info;
	char found[32];

	return unspool_symbol(module, function, found, sizeof(found), &info) && !info.offset &&
	       !strcmp(found, name);
}

/*
 * Modules are told neither the kernel's base nor its build ID. But one bias alone puts functions
 * from all over the image where they really are, and for another build none does.
 */
static bool find_bias(struct unspool_module *module)
{
	for (module->bias = 0; module->bias < KERNEL_IMAGE_SIZE; module->bias += PMD_SIZE)
		if (IS_PLACED(module, copy_from_kernel_nofault) && IS_PLACED(module, schedule) &&
		    IS_PLACED(module, kvfree) && IS_PLACED(module, vsnprintf))
			return true;
	return false;
}

int unspool_linux_load_kernel_table(const void *table, size_t size)
{
	struct unspool_module module = kernel;
	void *copy = kvmalloc(size, GFP_KERNEL);

	if (!copy)
		return -ENOMEM;
	module.packed.start = memcpy(copy, table, size);
	module.packed.end = copy + size;
	if (!find_bias(&module)) {
		kvfree(copy);
		return -ENOEXEC;
	}
	kernel = module;
	return 0;
}

/* The kernel names the frames, and so keeps its addresses out of the log. */
void unspool_linux_print(const struct unspool_regs *regs)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	unspool_start(&cursor, unspool_linux_space(), regs, NULL);
	while (unspool_next(&cursor, &frame))
		pr_info("  #%-3u%c %pB\n", frame.number, frame.sure ? ' ' : '?',
			(void *)frame.call_site + 1);
	pr_info("  end: %s\n", unspool_stop_name(unspool_why(&cursor).why));
}
