// SPDX-License-Identifier: MIT
/*
 * Crashes, resets, and reports on the next boot, several times over. The comments that begin with
 * "line:" mark where each frame of a decoded trace has to point.
 */
#include "board.h"

#define NOINLINE      __attribute__((__noinline__))
#define ALWAYS_INLINE inline __attribute__((__always_inline__))
#define WARM_BOOT     0x7761726d

/* The Cortex-M boards keep only 1 KiB through a reset. */
static UNSPOOL_NOINIT uint8_t store[UNSPOOL_GENERAL_REGS < 16 ? 896 : 3072];
static __attribute__((__section__(".noinit"))) volatile uint32_t magic, boots;

static __attribute__((__aligned__(16))) uint8_t worker_stack[0x400 * UNSPOOL_ADDR_SIZE];
static struct board_task sleeper, worker;
static struct unspool_module image;
static void (*volatile work)(void);
static volatile unsigned done;
static volatile unsigned *volatile device = (volatile unsigned *)BOARD_BAD_ADDRESS;

static bool find_stack(void *context, unspool_addr address, struct unspool_stack *stack)
{
	(void)context, (void)address;
	stack->range.start = (uintptr_t)worker_stack;
	stack->range.end = stack->range.start + sizeof(worker_stack);
	stack->name = "worker";
	return true;
}

static bool list_tasks(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	task->name = "sleeper";
	return !n && board_task_regs(space, &sleeper, &task->regs);
}

const struct unspool_port unspool_port = {
	.store = UNSPOOL_STORE(store),
	.write = board_write,
	.space = { BOARD_SPACE, .modules = &image, .module_count = 1, .find_stack = find_stack },
	.halt = board_reset,
	.task = list_tasks,
};

static void write_text(void *context, const char *text, size_t size)
{
	(void)context;
	board_write(text, size);
}

static const struct unspool_writer console = { write_text, NULL };

static ALWAYS_INLINE void poke(unsigned value)
{
	*device = value; /* line: poke */
}

static NOINLINE void send_byte(unsigned byte)
{
	poke(byte); /* line: send_byte */
	done++;
}

static NOINLINE void send_packet(void)
{
	volatile unsigned sequence = 4711;

	send_byte(sequence); /* line: send_packet */
	done += sequence;
}

static NOINLINE void take_interrupt(void)
{
	board_interrupt(send_packet); /* line: take_interrupt */
	done++;
}

static NOINLINE void give_up(void)
{
	unspool_panic("out of buffers"); /* line: give_up */
}

#ifdef __arm__
/* GDB and llvm-symbolizer take the code near address 0 for functions that were discarded. */
__attribute__((section(".gap"), used)) static const char gap[4096];
#endif

static NOINLINE void print_markup(void)
{
	struct unspool_regs regs;

	unspool_capture(&regs); /* line: print_markup */
	unspool_print_markup(&console, &unspool_port.space, &regs, NULL);
	board_exit();
}

static NOINLINE void run_worker(void)
{
	work(); /* line: run_worker */
	done++;
}

static NOINLINE void sleep_for_ever(void)
{
	struct unspool_range stack;

	stack.start = (uintptr_t)worker_stack;
	stack.end = stack.start + sizeof(worker_stack);
	board_task_init(&worker, stack, run_worker);
	board_switch(&sleeper, &worker); /* line: sleep_for_ever */
	done++;
}

static void forget_tables(void)
{
	/* A packed table knows where the code is. On these boards, all of that is below it. */
	if (!image.text.end)
		image.text.end = (uintptr_t)image.packed.start;
	image.eh_frame.end = image.eh_frame.start;
	image.eh_frame_hdr.end = image.eh_frame_hdr.start;
	image.debug_frame.end = image.debug_frame.start;
	image.exidx.end = image.exidx.start;
	image.packed.end = image.packed.start;
}

static void heading(const char *what, unsigned boot)
{
	unspool_put(&console, what);
	unspool_put_decimal(&console, boot);
	unspool_put(&console, "\n");
}

static void (*work_of(unsigned boot))(void)
{
	if (boot == 0 || boot == 2)
		return send_packet;
	if (boot == 1 || boot == 4)
		return give_up;
	return boot == 3 ? take_interrupt : print_markup;
}

void kernel_main(void)
{
	unsigned boot = magic == WARM_BOOT ? boots + 1 : 0;

	magic = WARM_BOOT;
	boots = boot;
	unspool_image(&image);

	/* Boot 1 dies before it can report, as in a crash loop. */
	heading("== report ", boot);
	if (boot != 1 && unspool_last_crash())
		unspool_record_clear(&unspool_port.store);

	heading("== crash ", boot);
	if (boot >= 2 && boot <= 4)
		forget_tables();
	work = work_of(boot);
	sleep_for_ever();
	board_exit();
}
