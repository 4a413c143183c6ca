// SPDX-License-Identifier: MIT
/* The console, the stack and CPU exceptions, from boot services. */
#include <unspool/trap.h>
#include <unspool/uefi.h>

#include <efidebug.h>

/* The firmware's convention, whether or not gnu-efi was told to use it. */
#define FIRMWARE __attribute__((__ms_abi__))

/* Faults. Debug traps, NMIs and breakpoints are left to the firmware. */
#define FAULT_VECTORS 0x000f7ff1U

/* Room for what allocating the map's own buffer adds to it. */
#define SPARE_DESCRIPTORS 4

/* Platform Initialization Specification, volume 2, "CPU Architectural Protocol". */
typedef void FIRMWARE exception_handler(INTN vector, EFI_SYSTEM_CONTEXT_X64 *context);

struct cpu_protocol {
	void *flush_cache, *enable_interrupt, *disable_interrupt, *interrupt_state, *init;
	EFI_STATUS(FIRMWARE *register_handler)(struct cpu_protocol *, INTN, exception_handler *);
};

static EFI_GUID cpu_protocol_id = {
	0x26baccb1, 0x6f42, 0x11d4, { 0xbc, 0xe7, 0x00, 0x80, 0xc7, 0x3c, 0x88, 0x81 }
};

struct unspool_stack unspool_uefi_stack;
unspool_addr unspool_uefi_caller;

static SIMPLE_TEXT_OUTPUT_INTERFACE *console;
static struct cpu_protocol *cpu;
static uint32_t taken_vectors;

void unspool_uefi_write(const char *text, size_t size)
{
	enum {
		PIECE = 64
	};
	CHAR16 wide[PIECE + 2];

	while (size && console) {
		size_t n = 0;

		for (; size && n < PIECE; size--) {
			if (*text == '\n')
				wide[n++] = '\r';
			wide[n++] = (uint8_t)*text++;
		}
		wide[n] = 0;
		uefi_call_wrapper(console->OutputString, 2, console, wide);
	}
}

static void FIRMWARE on_exception(INTN vector, EFI_SYSTEM_CONTEXT_X64 *context)
{
	const UINT64 values[UNSPOOL_GENERAL_REGS] = {
		context->Rax, context->Rdx, context->Rcx, context->Rbx, context->Rsi, context->Rdi,
		context->Rbp, context->Rsp, context->R8,  context->R9,	context->R10, context->R11,
		context->R12, context->R13, context->R14, context->R15,
	};
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_cause_from_trap(&cause, (unspool_addr)vector, context->ExceptionData);
	unspool_regs_clear(&regs);
	for (unsigned n = 0; n < UNSPOOL_GENERAL_REGS; n++)
		unspool_regs_set(&regs, n, values[n]);
	unspool_regs_set_pc(&regs, context->Rip, true);
	unspool_panic_at(NULL, &regs, &cause);
}

static void find_in_map(const char *map, UINTN size, UINTN stride, unspool_addr sp)
{
	for (UINTN offset = 0; offset + stride <= size; offset += stride) {
		const EFI_MEMORY_DESCRIPTOR *region = (const void *)(map + offset);
		unspool_addr start = region->PhysicalStart;
		unspool_addr end = start + region->NumberOfPages * EFI_PAGE_SIZE;

		if (sp >= start && sp < end) {
			unspool_uefi_stack.range.start = start;
			unspool_uefi_stack.range.end = end;
		}
	}
}

/* UEFI does not say where the stack is, but the region of the memory map around SP is RAM. */
static EFI_STATUS find_stack(const EFI_BOOT_SERVICES *boot)
{
	UINTN size = 0, stride = 0, key;
	UINT32 version;
	EFI_STATUS status;
	void *map = NULL;

	uefi_call_wrapper(boot->GetMemoryMap, 5, &size, map, &key, &stride, &version);
	size += SPARE_DESCRIPTORS * (stride ? stride : 2 * sizeof(EFI_MEMORY_DESCRIPTOR));
	status = uefi_call_wrapper(boot->AllocatePool, 3, EfiLoaderData, size, &map);
	if (EFI_ERROR(status))
		return status;
	status = uefi_call_wrapper(boot->GetMemoryMap, 5, &size, map, &key, &stride, &version);
	if (!EFI_ERROR(status) && stride)
		find_in_map(map, size, stride, (unspool_addr)&size);
	uefi_call_wrapper(boot->FreePool, 1, map);
	return status;
}

EFI_STATUS unspool_uefi_start_from(EFI_SYSTEM_TABLE *system, const void *caller)
{
	const EFI_BOOT_SERVICES *boot = system->BootServices;
	EFI_STATUS status;

	console = system->ConOut;
	unspool_uefi_caller = (unspool_addr)caller;
	status = find_stack(boot);
	if (!EFI_ERROR(status))
		status = uefi_call_wrapper(boot->LocateProtocol, 3, &cpu_protocol_id, NULL,
					   (void **)&cpu);
	if (EFI_ERROR(status))
		return status;

	for (unsigned vector = 0; FAULT_VECTORS >> vector; vector++)
		if (FAULT_VECTORS >> vector & 1 &&
		    !EFI_ERROR(cpu->register_handler(cpu, vector, on_exception)))
			taken_vectors |= 1U << vector;
	return taken_vectors ? EFI_SUCCESS : EFI_ALREADY_STARTED;
}

void unspool_uefi_stop(void)
{
	for (unsigned vector = 0; taken_vectors; vector++, taken_vectors >>= 1)
		if (taken_vectors & 1)
			cpu->register_handler(cpu, vector, NULL);
	console = NULL;
}
