// SPDX-License-Identifier: MIT
/* The lookup map on every architecture. Its format is the same for all, so one core reads it. */
#define UNSPOOL_FOREIGN
#include "../../arch/x86_64/core.c"

#include <elf.h>

#include "fixture.h"
#include "target/target.h"

#define IMAGE OUT "calls.elf"
#define TABLE OUT "calls.table"

static void assert_calls_keep_their_heads(const struct target *target, const char *flags)
{
	struct unspool_module module = { 0 };
	struct span table = { 0 };
	const char *line;

	command_output("clang" LLVM " %s -fuse-ld=lld -nostdlib -static " SAMPLES
		       "calls.S -o " IMAGE " && " TOOL " pack --as-is --force --fast " IMAGE
		       " -o " TABLE,
		       flags);
	table.bytes = contents_of(TABLE, &table.size);
	module.packed = (struct unspool_bytes){ table.bytes, table.bytes + table.size, 0 };
	line = command_output("llvm-nm" LLVM " " IMAGE " | grep return_");
	for (; *line; line = strchr(line, '\n') + 1) {
		uint64_t site = strtoull(line, NULL, 16) - 1;
		head_t truth = target->packed_head(&table, site);
		head_t found = map_head(&module, packed_position(&module, site));

		assert_int_equal(truth & HEAD_RA_BYTES & -8U, 24);
		if (found && found != truth)
			fail_msg("%s: the map has a false head for %.30s", target->name, line);
	}
}

TEST(no_kind_of_call_gets_the_head_of_its_neighbour)
{
	assert_calls_keep_their_heads(target_find(EM_X86_64, 8), "--target=x86_64-linux-gnu");
	assert_calls_keep_their_heads(target_find(EM_AARCH64, 8),
				      "--target=aarch64-none-elf -march=armv8.3-a");
	assert_calls_keep_their_heads(target_find(EM_RISCV, 4),
				      "--target=riscv32-none-elf -march=rv32imac_zcmt -mno-relax");
	assert_calls_keep_their_heads(target_find(EM_ARM, 4), "--target=thumbv7m-none-eabi");
}
