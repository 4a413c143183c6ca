// SPDX-License-Identifier: MIT
/* The host changes the stopped guest's memory where a hostile guest would have done so itself. */
#include "guest/guest.h"
#include "vm.h"

#define CANARY	     0x600df00d
#define DELETE	     0x7f
#define TABLE_WORDS  1024
#define DAMAGE_RUNS  3000
#define READS_A_STEP 200 /* a few words and bytes, each through four levels */

static struct {
	uint32_t before, words[TABLE_WORDS], after;
} buffer = { .before = CANARY, .after = CANARY };

static struct guest_header header;

/* What a hypervisor does when its guest crashes. */
static bool describe_guest(const struct unspool_paging *paging, bool packed)
{
	guest.paging = *paging;
	if (!unspool_guest_read(&guest, GUEST_BASE, &header, sizeof(header)))
		return false;
	guest.module = (struct unspool_module){
		.name = "guest",
		.text = { header.text_start, header.text_end },
	};
	if (packed)
		return unspool_guest_fetch_packed(
			&guest, (struct unspool_range){ header.table_start, header.table_end },
			buffer.words, TABLE_WORDS);
	return unspool_guest_fetch_eh_frame(
		&guest, (struct unspool_range){ header.eh_frame_start, header.eh_frame_end },
		buffer.words, TABLE_WORDS);
}

static void print_and_expect(const struct unspool_regs *regs)
{
	const volatile struct guest_header *own = vm_pointer(GUEST_BASE);
	unspool_addr pc = 0;

	unspool_guest_print(&console, &guest, regs);
	unspool_regs_get(regs, UNSPOOL_REG_PC, &pc);
	say("@trace 0 0 0 %x", pc);
	for (unsigned n = 0; n < GUEST_CALLS; n++)
		say(" %x", own->return_addresses[n]);
	say(" | complete\n");
}

void vm_trace_guest(const struct unspool_regs *regs, const struct unspool_paging *paging)
{
	CHECK(describe_guest(paging, false));
	print_and_expect(regs);
}

SCENARIO(guest_crashes)
{
	TRUTH;

	expect_text("[guest+0x");
	vm_boot(vm_trace_guest);
}

static void trace_with_names(const struct unspool_regs *regs, const struct unspool_paging *paging)
{
	CHECK(describe_guest(paging, true));
	print_and_expect(regs);
}

SCENARIO(guest_with_a_packed_table_crashes)
{
	TRUTH;

	expect_text("ring_doorbell+0x");
	expect_text("guest_main+0x");
	vm_boot(trace_with_names);
}

static TRACED void faulty_exit_handler(const struct unspool_regs *regs,
				       const struct unspool_paging *paging)
{
	TRUTH;

	(void)regs, (void)paging;
	crash_by_store();
}

SCENARIO(host_faults_while_handling_an_exit)
{
	TRUTH;

	expect_text(BOARD_CAUSE_STORE);
	vm_boot(faulty_exit_handler);
}

static void read_through_a_block(const struct unspool_regs *regs,
				 const struct unspool_paging *paging)
{
	const uint64_t window = GUEST_BASE + VM_ENTRIES * VM_PAGE;
	uint64_t words[2] = { 0 };

	(void)regs;
	guest.paging = *paging;
	CHECK(!unspool_guest_read(&guest, window, words, sizeof(words)));
	GUEST_DIRECTORY[1] = vm_block_entry(0);
	guest_ram[8][VM_ENTRIES - 1] = 1;
	guest_ram[9][0] = 2;
	CHECK(unspool_guest_read(&guest, window + 9 * VM_PAGE - 8, words, sizeof(words)));
	CHECK(words[0] == 1 && words[1] == 2);
	CHECK(!unspool_guest_read(&guest, window + sizeof(guest_ram) - 8, words, sizeof(words)));
	CHECK(!unspool_guest_read(&guest, window & ~(1UL << 50), words, sizeof(words)));

	guest.paging = (struct unspool_paging){ 0 };
	CHECK(unspool_guest_read(&guest, 9 * VM_PAGE, words, 8) && words[0] == 2);
}

SCENARIO(large_pages_and_no_paging)
{
	TRUTH;

	vm_boot(read_through_a_block);
}

/* One page of return addresses, mapped again and again. */
static void trace_endless_stack(const struct unspool_regs *regs,
				const struct unspool_paging *paging)
{
	struct unspool_regs start = *regs;
	uint64_t into_guest_main;

	CHECK(describe_guest(paging, false));
	into_guest_main = header.return_addresses[1];
	for (unsigned n = 0; n < VM_ENTRIES; n++) {
		guest_ram[4][n] = into_guest_main;
		guest_ram[5][n] = vm_entry(4 * VM_PAGE);
		GUEST_DIRECTORY[n] = n ? vm_entry(5 * VM_PAGE) : GUEST_DIRECTORY[0];
	}
	unspool_regs_set_pc(&start, into_guest_main, false);
	unspool_regs_set(&start, UNSPOOL_REG_SP, GUEST_BASE + VM_ENTRIES * VM_PAGE);
	CHECK(unspool_guest_print(&console, &guest, &start).why == UNSPOOL_STOP_MAX_FRAMES);
}

SCENARIO(guest_maps_an_endless_stack)
{
	TRUTH;

	say("@loose\n");
	vm_boot(trace_endless_stack);
}

static void trace_host_stack(const struct unspool_regs *regs, const struct unspool_paging *paging)
{
	struct unspool_regs start = *regs;

	CHECK(describe_guest(paging, false));
	unspool_regs_set_pc(&start, header.return_addresses[1], false);
	unspool_regs_set(&start, UNSPOOL_REG_SP, (uintptr_t)&start & ~15UL);
	CHECK(unspool_guest_print(&console, &guest, &start).why == UNSPOOL_STOP_BAD_READ);
}

SCENARIO(guest_points_at_the_hosts_stack)
{
	TRUTH;

	say("@loose\n");
	expect_no_text("#1");
	vm_boot(trace_host_stack);
}

static void fetch_false_tables(const struct unspool_regs *regs, const struct unspool_paging *paging)
{
	const struct unspool_range ranges[] = {
		{ GUEST_BASE, GUEST_BASE + sizeof(buffer.words) + 1 },
		{ GUEST_BASE, GUEST_BASE - 1 },
		{ 0, UINT64_MAX },
		{ (uintptr_t)guest_ram, (uintptr_t)guest_ram + 64 },
		{ GUEST_BASE + 2 * VM_PAGE - 8, GUEST_BASE + 2 * VM_PAGE + 8 },
	};

	for (size_t n = 0; n < sizeof(ranges) / sizeof(ranges[0]); n++) {
		CHECK(describe_guest(paging, false));
		CHECK(!unspool_guest_fetch_eh_frame(&guest, ranges[n], buffer.words, TABLE_WORDS));
		CHECK(!guest.module.eh_frame.start && !guest.module.index.start);
	}
	CHECK(buffer.before == CANARY && buffer.after == CANARY);
	unspool_guest_print(&console, &guest, regs);
}

SCENARIO(guest_lies_about_its_tables)
{
	TRUTH;

	say("@loose\n");
	vm_boot(fetch_false_tables);
}

/* A word that the walk depends on: in the page tables, the header, a table or the stack. */
static uint64_t *pick_victim(const struct guest_header *intact)
{
	uint64_t choice = vm_random() >> 8, *word;

	switch (vm_random() % 5) {
	case 0:
		return vm_pointer(GUEST_BASE + choice % (sizeof(*intact) / 8) * 8);
	case 1:
		return vm_pointer((intact->eh_frame_start +
				   choice % (intact->eh_frame_end - intact->eh_frame_start)) &
				  ~7UL);
	case 2:
		return vm_pointer(
			(intact->table_start + choice % (intact->table_end - intact->table_start)) &
			~7UL);
	default:
		do
			word = &guest_ram[vm_random() % VM_PAGES][vm_random() % VM_ENTRIES];
		while (!*word);
		return word;
	}
}

static void discard(void *context, const char *text, size_t size)
{
	(void)context;
	while (size--)
		CHECK(text[size] == '\n' || ((uint8_t)text[size] >= ' ' && text[size] != DELETE));
}

static void trace_with_damage(const struct unspool_regs *regs, const struct unspool_paging *paging)
{
	static const struct unspool_writer nowhere = { .write = discard };
	const struct guest_header intact = *(const struct guest_header *)vm_pointer(GUEST_BASE);
	uintptr_t noticed = 0;

	for (unsigned run = 0; run < DAMAGE_RUNS; run++) {
		uint64_t *victim = pick_victim(&intact), saved = *victim;
		struct unspool_end end;

		*victim = run % 4 ? saved ^ 1UL << vm_random() % 64 : vm_random();
		guest_reads = 0;
		describe_guest(paging, run % 3 == 0);
		end = unspool_guest_print(&nowhere, &guest, regs);
		*victim = saved;

		CHECK(end.why && end.why < UNSPOOL_STOP_COUNT);
		CHECK(guest_reads <= UNSPOOL_GUEST_MAX_FRAMES * READS_A_STEP);
		noticed += end.why != UNSPOOL_STOP_COMPLETE;
	}
	say("%u walks were cut short\n", noticed);
	CHECK(noticed > DAMAGE_RUNS / 20);
	CHECK(buffer.before == CANARY && buffer.after == CANARY);
	vm_trace_guest(regs, paging);
}

SCENARIO(guest_damages_itself_at_random)
{
	TRUTH;

	vm_boot(trace_with_damage);
}
