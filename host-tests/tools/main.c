// SPDX-License-Identifier: MIT
#include "fixture.h"

#include "support/guard.h"

void link_kernel(const char *path, const char *flags)
{
	command_output("x86_64-linux-gnu-gcc -O2 -nostdlib -static " SAMPLES "program.c " SAMPLES
		       "stubs.S %s -o %s",
		       flags, path);
}

static uint64_t symbol_column(const char *path, const char *symbol, int column)
{
	const char *value =
		command_output("nm -P %s | awk '$1 == \"%s\" { print $%d }'", path, symbol, column);

	assert_true(g_ascii_isxdigit(*value));
	return strtoull(value, NULL, 16);
}

uint64_t address_of(const char *path, const char *symbol)
{
	return symbol_column(path, symbol, 3);
}

uint64_t size_of(const char *path, const char *symbol)
{
	return symbol_column(path, symbol, 4);
}

const uint8_t *contents_of(const char *path, size_t *size)
{
	g_autofree char *bytes = NULL;

	assert_true(g_file_get_contents(path, &bytes, size, NULL));
	return guarded_copy(bytes, *size);
}

int main(int argc, char **argv)
{
	command_output("rm -rf " OUT " && mkdir -p " OUT);
	link_kernel(KERNEL, "-g -Wl,--build-id,--eh-frame-hdr");
	return run_all_tests(argc, argv, NULL);
}
