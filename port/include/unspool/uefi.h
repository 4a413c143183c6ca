/* SPDX-License-Identifier: MIT */
/* For x86_64 UEFI applications built with gnu-efi. Compile port/uefi/uefi.c with yours. */
#ifndef UNSPOOL_UEFI_H
#define UNSPOOL_UEFI_H

#include <efi.h>

#include <unspool/panic.h>

/* const struct unspool_port unspool_port = { UNSPOOL_UEFI_PORT }; */
#define UNSPOOL_UEFI_PORT .write = unspool_uefi_write, .space = { UNSPOOL_UEFI_SPACE }

#define UNSPOOL_UEFI_SPACE                                                                  \
	.stacks = &unspool_uefi_stack, .stack_count = 1, .sentinels = &unspool_uefi_caller, \
	.sentinel_count = 1

UNSPOOL_API struct unspool_stack unspool_uefi_stack;
UNSPOOL_API unspool_addr unspool_uefi_caller;

/* To the firmware's console, until unspool_uefi_stop(). */
UNSPOOL_API void unspool_uefi_write(const char *text, size_t size);

UNSPOOL_API EFI_STATUS unspool_uefi_start_from(EFI_SYSTEM_TABLE *system, const void *caller);

/*
 * Call it in efi_main(), which traces then end with. It finds the stack, and has CPU exceptions
 * panic, but for those that already have a handler. After an error, unspool_panic() still prints.
 */
UNSPOOL_INLINE EFI_STATUS unspool_uefi_start(EFI_SYSTEM_TABLE *system)
{
	return unspool_uefi_start_from(system, __builtin_return_address(0));
}

/* Call it before efi_main() returns, and before Exit() or ExitBootServices(). */
UNSPOOL_API void unspool_uefi_stop(void);

#endif
