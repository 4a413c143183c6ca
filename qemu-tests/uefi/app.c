// SPDX-License-Identifier: MIT
/* Crashes twice: in its own code, and in the firmware's. Then prints where it was called from. */
#include <unspool/uefi.h>

#define NOINLINE      __attribute__((__noinline__))
#define NON_CANONICAL ((void *)0x4141414141414140)

static EFI_SYSTEM_TABLE *firmware;
static void *after_crash[5];
static void *volatile callers[2];

static void put(void *context, const char *text, size_t size)
{
	(void)context;
	unspool_uefi_write(text, size);
}

static void carry_on(void)
{
	const struct unspool_writer console = { .write = put };

	unspool_put(&console, "callers");
	for (int n = 0; n < 2; n++) {
		unspool_put(&console, " ");
		unspool_put_hex(&console, (unspool_addr)callers[n], 16);
	}
	unspool_put(&console, "\n");
	unspool_recover();
	__builtin_longjmp(after_crash, 1);
}

/* The firmware has no tables, so only a scan finds the way back from a fault inside it. */
const struct unspool_port unspool_port = { UNSPOOL_UEFI_PORT, .options.scan = true,
					   .halt = carry_on };

static NOINLINE void read_header(bool in_firmware)
{
	callers[0] = __builtin_return_address(0);
	if (!in_firmware)
		__builtin_trap();
	firmware->BootServices->SetMem(NON_CANONICAL, 8, 0);
	UNSPOOL_KEEP_FRAME();
}

static NOINLINE void load_kernel(bool in_firmware)
{
	callers[1] = __builtin_return_address(0);
	read_header(in_firmware);
	UNSPOOL_KEEP_FRAME();
}

EFI_STATUS efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system);

EFI_STATUS efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system)
{
	static volatile int crashes;

	(void)image;
	firmware = system;
	/* Starting again succeeds only if stopping gave the vectors back. */
	unspool_uefi_start(system);
	unspool_uefi_stop();
	if (!EFI_ERROR(unspool_uefi_start(system)) && unspool_self_check()) {
		__builtin_setjmp(after_crash);
		if (crashes++ < 2)
			load_kernel(crashes == 2);
	}
	unspool_uefi_stop();
	system->RuntimeServices->ResetSystem(EfiResetShutdown, EFI_SUCCESS, 0, NULL);
	return EFI_SUCCESS;
}
