// SPDX-License-Identifier: MIT
/* The guest's memory. Its first four pages are its page tables, from the root down. */
#include "guest/guest.h"
#include "vm.h"

#define LEVELS	     4
#define FILE_PAGES   2
#define STACK_PAGES  3
#define DEVICE_PAGE  (GUEST_BASE + 0x10000)
#define DEVICE_FRAME 0x100000

#define INDEX(address, level) ((address) >> (39 - 9 * (level)) & (VM_ENTRIES - 1))

VM_ALIGNED uint64_t guest_ram[VM_PAGES][VM_ENTRIES];
unsigned long guest_reads;

static uint8_t frame_of[VM_ENTRIES];

/* The one place where a number from the guest becomes a pointer. */
static bool read_guest_ram(void *context, uint64_t address, void *to, size_t size)
{
	const volatile uint8_t *from = context;
	uint8_t *out = to;

	guest_reads++;
	CHECK(size && size <= VM_PAGE - address % VM_PAGE);
	if (address >= sizeof(guest_ram))
		return false;
	while (size--)
		*out++ = from[address++];
	return true;
}

struct unspool_guest guest = {
	.read = read_guest_ram,
	.context = guest_ram,
	.module.name = "guest",
};

uint64_t vm_random(void)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005 + 1442695040888963407;
	return state ^ state >> 29;
}

void *vm_pointer(uint64_t address)
{
	return (char *)guest_ram[frame_of[INDEX(address, LEVELS - 1)]] + address % VM_PAGE;
}

static void map(uint64_t address, unsigned pages)
{
	static uint8_t next_frame = VM_PAGES - 1;

	for (; pages--; address += VM_PAGE, next_frame -= 2) {
		frame_of[INDEX(address, LEVELS - 1)] = next_frame;
		GUEST_PAGE_TABLE[INDEX(address, LEVELS - 1)] = vm_entry(next_frame * VM_PAGE);
	}
}

TRACED void vm_boot(vm_exit_handler *on_exit)
{
	TRUTH;
	extern const char guest_file[], guest_file_end[];
	struct vm_start start = { .sp = GUEST_STACK_TOP, .argument = DEVICE_PAGE };

	for (unsigned level = 0; level < LEVELS - 1; level++)
		guest_ram[level][INDEX(GUEST_BASE, level)] = vm_entry((level + 1) * VM_PAGE);
	map(GUEST_BASE, FILE_PAGES);
	map(GUEST_STACK_TOP - STACK_PAGES * VM_PAGE, STACK_PAGES);
	GUEST_PAGE_TABLE[INDEX(DEVICE_PAGE, LEVELS - 1)] = vm_entry(DEVICE_FRAME);

	for (const char *byte = guest_file; byte < guest_file_end; byte++)
		*(char *)vm_pointer(GUEST_BASE + (uintptr_t)(byte - guest_file)) = *byte;
	start.pc = ((const struct guest_header *)vm_pointer(GUEST_BASE))->entry;
	vm_run(&start, on_exit);
}
