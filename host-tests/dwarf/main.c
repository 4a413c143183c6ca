// SPDX-License-Identifier: MIT
#include "fixture.h"

void build_sample(const char *compiler)
{
	command_output(
		"rm -rf " OUT " && mkdir -p " BUILT " && cp -R host-tests/dwarf/sample " BUILT
		"src && cd " BUILT " && cc() { %s -O2 -w \"$@\"; } && "
		"cc -c src/meter.c src/start.c && cc -nostdlib -static meter.o start.o -o image",
		compiler);
}

const char *decode_call_in(const char *function, const char *arguments)
{
	const char *next =
		command_output("objdump --disassemble=%s " IMAGE " | grep -A1 -m1 call | "
			       "tail -n 1",
			       function);

	command_output("printf '  #0    %016llx\\n  end: complete\\n' >" OUT "log",
		       strtoull(next, NULL, 16));
	return command_output(TOOL " decode -e " IMAGE " %s " OUT "log", arguments);
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, NULL);
}
