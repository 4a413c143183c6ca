// SPDX-License-Identifier: MIT
/* The target's side of crash records, on a made-up Cortex-M. One core serves all of the files. */
#define UNSPOOL_FOREIGN
#include "../../arch/cortex-m/core.c"

#include "firmware.h"

#include "storage.h"
#include "contents.h"

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, new_firmware);
}
