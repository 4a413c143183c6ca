// SPDX-License-Identifier: MIT
#include <complex.h>
#include <fnmatch.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

#include "workload.h"

static int compare(const void *a, const void *b)
{
	return strcmp(a, b);
}

static bool sort_words(void)
{
	char words[24][16];

	for (unsigned i = 0; i < 24; i++)
		snprintf(words[i], sizeof(words[i]), "%02u-%x", i * 7 % 24, i);
	qsort(words, 24, sizeof(words[0]), compare);
	return !strncmp(words[23], "23", 2) &&
	       bsearch("00-0", words, 24, sizeof(words[0]), compare);
}

static bool match_patterns(void)
{
	regmatch_t groups[2];
	regex_t pattern;
	bool matched;

	if (regcomp(&pattern, "(ab|c)+d", REG_EXTENDED))
		return false;
	matched = !regexec(&pattern, "xabcd", 2, groups, 0);
	regfree(&pattern);
	return matched && !fnmatch("*.[ch]", "panic.c", 0);
}

static bool move_memory(void)
{
	char *block = calloc(1, 5000);
	bool right = block;

	for (size_t size = 1; right && size < 2500; size = size * 2 + 1) {
		memset(block, 'a', size);
		memmove(block + 1, block, size);
		right = strlen(block) == size + 1 && !strstr(block, "ab");
	}
	free(block);
	return right;
}

bool use_libc(void)
{
	struct tm date = { .tm_year = 100, .tm_mday = 1 };
	char text[100], word[8];

	snprintf(text, sizeof(text), "%g %Le %a %5s", 1e-300, 12345.678L, 0.1, "x");
	return strtod(text, NULL) == 1e-300 && sscanf(text, "%*s %7s", word) == 1 &&
	       strftime(text, sizeof(text), "%F %T", &date) && sort_words() && match_patterns() &&
	       move_memory();
}

bool use_libm(void)
{
	double sum = 0;

	for (int i = 0; i < 12; i++) {
		double x = ldexp(0.37, 3 * i - 6), unit = 1 / (1 + x);

		sum += sin(x) + cos(x * 1e20) + tan(x) + atan2(x, 3) + asin(unit) + pow(x, 0.3);
		sum += exp(-x) + log(x) + cbrt(x) + erf(x) + lgamma(x) + tgamma(unit) + j0(x) +
		       y1(x);
		sum += tanh(x) + fmod(x, 0.7) + hypot(x, 2) + creal(cpow(x + I, 0.5 - I));
		sum += (double)(sinl(x) + powl(x, 0.3L) + expl(-x) + logl(x)) + sinf((float)x);
	}
	return isfinite(sum);
}

bool use_zlib(void)
{
	static unsigned char plain[700], packed[800], again[700];
	z_stream stream = { .next_in = plain,
			    .avail_in = sizeof(plain),
			    .next_out = packed,
			    .avail_out = sizeof(packed) };
	uLongf size = sizeof(again);

	for (size_t i = 0; i < sizeof(plain); i++)
		plain[i] = "unwinding"[i * i % 23 % 9] + i / 100;
	/* The smallest window and tables, which take the fewest instructions to clear. */
	return deflateInit2(&stream, 6, Z_DEFLATED, 9, 3, Z_DEFAULT_STRATEGY) == Z_OK &&
	       deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK &&
	       uncompress(again, &size, packed, stream.total_out) == Z_OK &&
	       crc32(0, again, size) == crc32(0, plain, sizeof(plain));
}

/* In assembly, so that a function with other rules begins at the return address. */
__asm__(".pushsection .text\n"
	".globl end_in_a_call\n"
	"end_in_a_call:\n"
	"	.cfi_startproc\n"
	"	sub $8, %rsp\n"
	"	.cfi_adjust_cfa_offset 8\n"
	"	call 1f\n"
	"	.cfi_endproc\n"
	"1:	.cfi_startproc\n"
	"	mov $1, %eax\n"
	"	add $16, %rsp\n"
	"	ret\n"
	"	.cfi_endproc\n"
	".popsection");
