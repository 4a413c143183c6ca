// SPDX-License-Identifier: MIT
/* Stands in for a compiler: it prints the arguments that begin with -D, and fails. */
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
	for (int n = 1; n < argc; n++)
		if (!strncmp(argv[n], "-D", 2))
			fprintf(stderr, "[%s]", argv[n]);
	return 1;
}
