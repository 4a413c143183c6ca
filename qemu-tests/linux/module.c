// SPDX-License-Identifier: MIT
/* Compares traces with the kernel's own, which come from its ORC tables. */
#include <linux/completion.h>
#include <linux/firmware.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/stacktrace.h>

#include <unspool/linux.h>

#define MAX_FRAMES  64
#define DEPTH	    8
#define TIMED_WALKS 100

static DECLARE_COMPLETION(finished);
static struct unspool_cache cache;

static noinline void time_walks(const char *context, unsigned long *pcs)
{
	const struct unspool_options cached = { .cache = &cache };
	u64 times[4];
	int n;

	times[0] = ktime_get_ns();
	for (n = 0; n < TIMED_WALKS; n++)
		stack_trace_save(pcs, MAX_FRAMES, 0);
	times[1] = ktime_get_ns();
	for (n = 0; n < TIMED_WALKS; n++)
		unspool_backtrace(unspool_linux_space(), pcs, MAX_FRAMES, NULL, NULL);
	times[2] = ktime_get_ns();
	for (n = 0; n < TIMED_WALKS; n++)
		unspool_backtrace(unspool_linux_space(), pcs, MAX_FRAMES, &cached, NULL);
	times[3] = ktime_get_ns();
	pr_info("cost in %s: stack_trace_save %llu, unspool %llu, with a cache %llu\n", context,
		(times[1] - times[0]) / TIMED_WALKS, (times[2] - times[1]) / TIMED_WALKS,
		(times[3] - times[2]) / TIMED_WALKS);
}

/* The first frame of each is the return address of its own call. */
static noinline void compare(const char *context)
{
	static unsigned long ours[MAX_FRAMES], theirs[MAX_FRAMES];
	struct unspool_end end;
	size_t count = unspool_backtrace(unspool_linux_space(), ours, MAX_FRAMES, NULL, &end);
	size_t all = stack_trace_save(theirs, MAX_FRAMES, 0), in_module = 0, wrong = 0;

	while (in_module < all && within_module(theirs[in_module], THIS_MODULE))
		in_module++;
	for (size_t n = 1; n < count; n++)
		wrong += n >= all || ours[n] != theirs[n];
	unspool_linux_dump_stack();
	pr_info("result %s %zu wrong, %zu of %zu frames, %zu in the module: %s\n", context, wrong,
		count, all, in_module, unspool_stop_name(end.why));
	time_walks(context, ours);
}

static noinline void descend(const char *context, int depth)
{
	char buffer[100];

	barrier_data(buffer);
	if (depth)
		descend(context, depth - 1);
	else
		compare(context);
	barrier_data(buffer);
}

static int in_thread(void *unused)
{
	descend("thread", DEPTH);
	complete(&finished);
	return 0;
}

static enum hrtimer_restart in_timer(struct hrtimer *timer)
{
	descend("interrupt", DEPTH);
	complete(&finished);
	return HRTIMER_NORESTART;
}

static void load_kernel_table(void)
{
	const struct firmware *file;

	pr_info("junk table: %d\n", unspool_linux_load_kernel_table(&cache, sizeof(cache)));
	if (request_firmware_direct(&file, "vmlinux.unspool", NULL))
		return;
	pr_info("kernel table: %d\n", unspool_linux_load_kernel_table(file->data, file->size));
	release_firmware(file);
}

static int __init tracer_init(void)
{
	static struct hrtimer timer;
	int error = unspool_linux_init();

	if (error)
		return error;
	load_kernel_table();
	descend("system-call", DEPTH);

	if (!IS_ERR(kthread_run(in_thread, NULL, "tracer")))
		wait_for_completion(&finished);

	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	timer.function = in_timer;
	hrtimer_start(&timer, NSEC_PER_MSEC, HRTIMER_MODE_REL_HARD);
	wait_for_completion(&finished);
	return 0;
}

module_init(tracer_init);
MODULE_DESCRIPTION("Compares unspool with the kernel's unwinder");
MODULE_LICENSE("Dual MIT/GPL");
