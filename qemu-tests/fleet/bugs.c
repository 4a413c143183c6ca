// SPDX-License-Identifier: MIT
/*
 * Different bugs that look alike, and single bugs that look different from one crash to the next.
 * The comments that begin with "line:" mark where the summary has to point.
 */
#include "fleet.h"

#define NOINLINE __attribute__((__noinline__))

static volatile unsigned *volatile bad_address = (volatile unsigned *)BOARD_BAD_ADDRESS;
static void (*volatile callback)(void) = (void (*)(void))BOARD_WILD_CODE;
static volatile unsigned done; /* counting after a call keeps that from being a tail call */

static NOINLINE void read_sensor(unsigned luck)
{
	bad_address[luck] = done; /* line: read_sensor */
	done++;
}

static NOINLINE void parse_config(unsigned luck)
{
	done += luck;
	__builtin_trap(); /* line: parse_config */
}

/* Two callers pass one helper a bad pointer. */
static NOINLINE void copy_words(unsigned count)
{
	*bad_address = count; /* line: copy_words */
	done++;
}

static NOINLINE void send_frame(unsigned luck)
{
	copy_words(luck + 1);
	done++;
}

static NOINLINE void write_flash(unsigned luck)
{
	copy_words(luck + 2);
	done += 2;
}

/* One place gives up for two reasons, each with a number that varies. */
static NOINLINE void allocate(char *message, unsigned luck)
{
	message[0] = (char)('1' + luck);
	unspool_panic(message); /* line: allocate */
}

static NOINLINE void use_heap(unsigned luck)
{
	static char exhausted[] = "0 bytes left, <b>\"heap\"</b> & all";
	static char corrupt[] = "0 blocks are corrupt, see #0 deadbeef";

	allocate(luck < LUCKS ? exhausted : corrupt, luck % LUCKS);
	done++;
}

static NOINLINE void give_up(void)
{
	unspool_panic("watchdog");
}

static NOINLINE void check_progress(void)
{
	if (done)
		give_up();
	done++;
}

static NOINLINE void on_tick(void)
{
	done += 2;
	check_progress();
	done++;
}

static NOINLINE bool bus_is_ready(void)
{
	return (done += 2) == 1;
}

static inline __attribute__((__always_inline__)) bool radio_is_ready(void)
{
	return (done += 4) == 1;
}

/* Two hangs end in the same handler, which may strike in the loop or in what that calls. */
static NOINLINE void wait_for_bus(unsigned luck)
{
	done = 2 * luck;
	board_timer(on_tick);
	while (!bus_is_ready())
		done += 6;
}

static NOINLINE void wait_for_radio(unsigned luck)
{
	done = 2 * luck;
	board_timer(on_tick);
	while (!radio_is_ready())
		done += 6;
}

static NOINLINE void on_byte(void)
{
	unspool_panic("assertion failed: head != tail"); /* line: on_byte */
}

static NOINLINE void blink(void)
{
	board_interrupt(on_byte);
	done++;
}

static NOINLINE void beep(void)
{
	board_interrupt(on_byte);
	done += 2;
}

/* One bug in a handler, whatever it interrupts. */
static NOINLINE void run_user_interface(unsigned luck)
{
	(luck % 2 ? blink : beep)();
	done++;
}

static NOINLINE void notify_timer(unsigned luck)
{
	callback(); /* line: notify_timer */
	done += luck;
}

static NOINLINE void notify_button(unsigned luck)
{
	callback(); /* line: notify_button */
	done -= luck;
}

/* NOLINTBEGIN(misc-no-recursion) */
static NOINLINE void parse_value(unsigned depth);

static NOINLINE void parse_list(unsigned depth)
{
	*(depth ? &done : bad_address) = 1;
	parse_value(depth - 1);
	done++;
}

static NOINLINE void parse_value(unsigned depth)
{
	*(depth ? &done : bad_address) = 2;
	if (depth < 100)
		parse_list(depth - 1);
	done++;
}
/* NOLINTEND(misc-no-recursion) */

/* It ends in either member of the cycle. */
static NOINLINE void parse_document(unsigned luck)
{
	parse_list(9 + luck);
	done++;
}

/* Overwrites the saved copy of @return_address, as an overrun of a buffer would. */
static NOINLINE void overrun(volatile uintptr_t *buffer, void *return_address)
{
	for (unsigned n = 0; n < 16; n++) {
		if (buffer[n] == (uintptr_t)return_address) {
			buffer[n] = BOARD_WILD_CODE;
			return;
		}
	}
}

static volatile uintptr_t *volatile unbounded;

#define SMASH_RETURN()                                           \
	do {                                                     \
		volatile uintptr_t buffer[1] = { 0 };            \
		unbounded = buffer;                              \
		overrun(unbounded, __builtin_return_address(0)); \
		unbounded = NULL;                                \
	} while (0)

/* Two smashed returns go to the same address. */
static NOINLINE void copy_name(void)
{
	SMASH_RETURN();
	done++;
}

static NOINLINE void copy_path(void)
{
	SMASH_RETURN();
	done += 2;
}

static NOINLINE void rename_device(unsigned luck)
{
	copy_name();
	done += luck;
}

static NOINLINE void open_file(unsigned luck)
{
	copy_path();
	done -= luck;
}

/* Where the link register is lost too, the next return address up is all that is left. */
static NOINLINE void serve_admin(unsigned luck)
{
	rename_device(luck);
	done++;
}

static NOINLINE void serve_files(unsigned luck)
{
	open_file(luck);
	done++;
}

const struct bug bugs[] = {
	{ "sensor", read_sensor, 0 },
	{ "config", parse_config, 0 },
	{ "frame", send_frame, 0 },
	{ "flash", write_flash, 0 },
	{ "exhausted", use_heap, 0 },
	{ "corrupt", use_heap, LUCKS },
	{ "bus", wait_for_bus, 0 },
	{ "radio", wait_for_radio, 0 },
	{ "assertion", run_user_interface, 0 },
	{ "timer", notify_timer, 0 },
	{ "button", notify_button, 0 },
	{ "recursion", parse_document, 0 },
	{ "name", serve_admin, 0 },
	{ "path", serve_files, 0 },
	{ NULL, NULL, 0 },
};
