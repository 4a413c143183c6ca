// SPDX-License-Identifier: MIT
/*
 * Usage: generate COUNT SEED
 *
 * Writes the benchmark's workload: COUNT functions that differ in frame size, saved registers,
 * exits and call sites. One in four may return before it has a frame, which the compiler then
 * shrink-wraps. One in twenty calls alloca and one in twenty realigns its stack, so these keep a
 * frame pointer. The few that do both need a DWARF expression.
 */
#include <stdio.h>
#include <stdlib.h>

static unsigned below(unsigned limit)
{
	return (unsigned)lrand48() % limit;
}

static void write_function(unsigned number)
{
	unsigned live = below(7), locals = below(4) ? below(24) : below(160), sites = 1 + below(4);

	printf("static long f%u(const struct hop *hop)\n{\n\tlong r = %u;\n", number, number);
	if (!below(4))
		printf("\tif (!hop)\n\t\treturn r;\n");
	for (unsigned n = 0; n < live; n++)
		printf("\tlong v%u = noise;\n", n);
	if (locals)
		printf("\tvolatile long local[%u];\n\tlocal[0] = r;\n", locals);
	if (!below(20))
		printf("\t*(volatile char *)__builtin_alloca(16 + hop->choice %% 64) = 0;\n");
	if (!below(20))
		printf("\tvolatile long wide[2] __attribute__((aligned(64)));\n\twide[0] = r;\n");
	for (unsigned exits = below(3); exits; exits--)
		printf("\tif (noise == %u)\n\t\treturn noise + %u;\n", exits + number, exits);
	for (unsigned site = 0; site < sites; site++) {
		if (site + 1 < sites)
			printf("\tif (hop->choice %% %u == %u)\n", sites, site);
		printf("\t{\n\t\tr += hop->next(hop + 1);\n\t\tsink = r * %u;\n", 3 + 2 * site);
		printf("\t\t__asm__ volatile(\"# site %u\");\n\t}%s\n", site,
		       site + 1 < sites ? " else" : "");
	}
	for (unsigned n = 0; n < live; n++)
		printf("\tsink = v%u;\n", n);
	printf("\treturn r%s;\n}\n", locals ? " + local[0]" : "");
}

int main(int argc, char **argv)
{
	unsigned count;

	if (argc != 3)
		return EXIT_FAILURE;
	count = (unsigned)strtoul(argv[1], NULL, 10);
	srand48(strtol(argv[2], NULL, 10));

	printf("#include \"workload.h\"\nstatic volatile long noise, sink;\n");
	for (unsigned n = 0; n < count; n++)
		write_function(n);
	printf("const size_t function_count = %u;\nhop_function *const functions[] = {\n", count);
	for (unsigned n = 0; n < count; n++)
		printf("\tf%u,\n", n);
	printf("};\n");
	return EXIT_SUCCESS;
}
