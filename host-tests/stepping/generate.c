// SPDX-License-Identifier: MIT
/*
 * Usage: generate SEED FUNCTIONS
 * Prints a C program whose functions are made of the statements that give compilers most reason to
 * vary a frame. A function calls only those in a later layer, so the program ends.
 */
#include <stdio.h>
#include <stdlib.h>

#include "support/random.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define LAYERS	     3

/*
 * In a pattern, $v is a variable, $k a small number, $K a large one, $c a call, $s a simple
 * statement and $n a number that is the same throughout the pattern.
 */
static const char *const simple[] = {
	"$v += $v * $k;",
	"$v ^= $v >> ($k % 31);",
	"$v = $v % ($v | 1) + $K;",
	"$v += (int)($v >> 1) % (int)(($v & 63) + 1);",
	"$v += (unsigned)(((wide)$v << 20) / ($v | 3));",
	"$v += (unsigned)(real * (double)($v & 255));",
	"$v += (unsigned)((float)($v & 1023) / 3.0f);",
	"$v += pool[$v % 64];",
	"pool[$v % 64] = $v;",
	"sink = a + b; sink = c ^ d; sink = 7;",
	"pool[1] = a; pool[2] = b + 5; pool[3] = pool[4] * 9;",
	"$v = opaque($v);",
	"a = opaque(a + 1) + opaque(b);",
};

/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const compound[] = {
	"$v += $c;",
	"if ($v & 2) $v ^= $c; else { $s }",
	"if (!($v & 12)) return $v;",
	"if ($v % 5 == 0) return $c;",
	"if (__builtin_expect($v % 7 == 0, 0)) { rarely($v); $s $s }",
	"if (__builtin_expect($v % 61 == 0, 0)) give_up($v, $v);",
	"for (unsigned i = 0; i < ($v & 3); i++) { $s if (i == 2) break; $s }",
	"switch ($v % 9) { case 0: $s break; case 1: $s case 2: $s break; case 3: return $v; "
	"case 4: $s break; case 5: $v += $c; break; case 7: $s $s break; default: $s }",
	"switch ($v & 7) { case 0: $s break; case 1: $s break; case 2: $s break; case 3: $s break; "
	"case 4: $s break; case 5: case 6: case 7: $s break; default: __builtin_unreachable(); }",
	"\n#ifndef NO_COMPUTED_GOTO\n{ static const void *const to[] = { &&p$n, &&q$n, &&r$n, &&s$n }; unsigned n = 3; "
	"goto *to[opaque($v) & 3]; p$n: $s if (n--) goto *to[$v & 3]; q$n: $s $s "
	"if (n-- - 1 < 3) goto *to[opaque($v) % 4]; goto s$n; r$n: $s $v += $c; s$n: $s }\n#endif",
	"{ unsigned local[$k + 1]; fill(local, sizeof(local)); $s $v += local[0]; }",
	"{ unsigned big[$K % 3000 + 200]; fill(big, 8); $v += big[1] + $c; }",
	"{ unsigned *some = __builtin_alloca(($v & 60) + 8); fill(some, 8); $s $v += some[1]; }",
	"{ unsigned aligned[4] __attribute__((aligned(64))); fill(aligned, 16); $v += aligned[2]; }",
	"$v += sum(9, $v, $v, $k, $v, $v, $K, $v, $v, $v);",
	"{ struct record r = make_record($v); $s $v += use_record($v, r); }",
	"{ unsigned (*volatile f)(unsigned) = opaque; $s $v += f($v); }",
	"{ double x = real * ($v & 15), y = real + ($v & 7); $v += $c; real = (x + y) / 32; }",
	"{ unsigned p = opaque($v), q = opaque($v), r = opaque($v), s = opaque($v), t = opaque($v); "
	"$s $v += opaque(p + t) * q + opaque(r ^ s) * (p - q) + r * s * t; }",
	"$s $s $s",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static const struct {
	const char *parameters, *prologue, *arguments;
} signatures[] = {
	{ "unsigned a", "unsigned b = a * 3, c = a >> 3, d = 5;", "$v" },
	{ "unsigned a, unsigned b", "unsigned c = a ^ b, d = b >> 2;", "$v, $v" },
	{ "unsigned a, wide w, double x", "unsigned b = w, c = w >> 32, d = x;", "$v, $v, 2.5" },
	{ "unsigned a, unsigned b, unsigned c, unsigned d, int e, int f, int g, int h, int i, int j",
	  "a += e + f + g; b += h + i + j;", "$v, $v, $v, $v, 1, 2, $k, 4, 5, $k" },
	{ "unsigned a, ...",
	  "va_list l; va_start(l, a); unsigned b = va_arg(l, unsigned), c = va_arg(l, unsigned), "
	  "d = 1; va_end(l);",
	  "$v, $v, $v" },
};

static uint64_t seed;
static unsigned functions, current, patterns;

static unsigned pick(size_t limit)
{
	return (unsigned)random_below(&seed, limit);
}

static void expand(const char *pattern);

/* NOLINTNEXTLINE(misc-no-recursion): patterns nest three deep at most */
static void print_call(unsigned callee)
{
	if (callee >= functions) {
		expand("opaque($v)");
		return;
	}
	printf("f%u(", callee);
	expand(signatures[callee % COUNT(signatures)].arguments);
	printf(")");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void expand(const char *pattern)
{
	unsigned number = patterns++, layer = functions / LAYERS;

	for (; *pattern; pattern++) {
		if (*pattern != '$')
			putchar(*pattern);
		else if (*++pattern == 'v')
			putchar('a' + (int)pick(4));
		else if (*pattern == 'k' || *pattern == 'K')
			printf("%u", pick(*pattern == 'k' ? 40 : 1000000));
		else if (*pattern == 'n')
			printf("%u", number);
		else if (*pattern == 's')
			expand(simple[pick(COUNT(simple))]);
		else
			print_call((current / layer + 1) * layer + pick(layer));
	}
}

static void print_function(void)
{
	printf("%s__attribute__((noinline)) unsigned f%u(%s)\n{\n\t%s\n", pick(2) ? "static " : "",
	       current, signatures[current % COUNT(signatures)].parameters,
	       signatures[current % COUNT(signatures)].prologue);
	for (unsigned left = 1 + pick(4); left--;) {
		printf("\t");
		expand(compound[pick(COUNT(compound))]);
		printf("\n");
	}
	expand(pick(3) ? "\treturn a + b + c + d;\n}\n\n" : "\treturn $c;\n}\n\n");
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 1;
	for (const char *c = argv[1]; *c; c++)
		seed = seed * 131 + (unsigned char)*c;
	functions = (unsigned)strtoul(argv[2], NULL, 0);

	printf("#include \"program.h\"\n\n");
	for (current = functions; current--;)
		print_function();
	printf("unsigned call_generated(unsigned which, unsigned a)\n{\n"
	       "\tunsigned b = a >> 5, c = a * 7, d = ~a;\n\n\tswitch (which) {\n");
	for (unsigned callee = 0; callee < functions; callee++) {
		printf("\tcase %u: return ", callee);
		print_call(callee);
		printf(";\n");
	}
	printf("\t}\n\treturn 0;\n}\n\nconst unsigned generated_functions = %u;\n", functions);
	return 0;
}
