// SPDX-License-Identifier: MIT
/* Reaches as much of a C library as newlib, picolibc and glibc have in common. */
#include <complex.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#ifdef __GLIBC__
#include <fnmatch.h>
#include <regex.h>
#endif

#include "program.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* clang-format off */
#define UNARY(X) \
	X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) \
	X(atanh) X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(logb) X(sqrt) \
	X(cbrt) X(erf) X(erfc) X(lgamma) X(tgamma) X(j0) X(j1) X(y0) X(y1) X(ceil) X(floor) \
	X(round) X(rint) X(trunc)
#define BINARY(X)  X(pow) X(atan2) X(fmod) X(hypot) X(remainder) X(nextafter) X(fdim) X(fmax)
#define COMPLEX(X) X(csqrt) X(cexp) X(clog) X(csin) X(ctan) X(casin) X(catanh) X(ccosh)
/* clang-format on */

#define AS_DOUBLE(name) name,
#define AS_FLOAT(name)	name##f,

static volatile double result;
static char text[600];

static void use_mathematics(void)
{
	static double (*const unary[])(double) = { UNARY(AS_DOUBLE) };
	static float (*const unary_f[])(float) = { UNARY(AS_FLOAT) };
	static double (*const binary[])(double, double) = { BINARY(AS_DOUBLE) };
	static float (*const binary_f[])(float, float) = { BINARY(AS_FLOAT) };
	static double complex (*const plane[])(double complex) = { COMPLEX(AS_DOUBLE) };
	static float complex (*const plane_f[])(float complex) = { COMPLEX(AS_FLOAT) };
	static const volatile double points[] = { 0.3, 0.9, 1.4, -2.6, 11.5, 3e11, 1e-310 };

	for (size_t p = 0; p < COUNT(points); p++) {
		double x = points[p], y = points[(p + 2) % COUNT(points)];

		for (size_t i = 0; i < COUNT(unary); i++)
			result = unary[i](x) + unary_f[i]((float)x);
		for (size_t i = 0; i < COUNT(binary); i++)
			result = binary[i](x, y) + binary_f[i]((float)y, (float)x);
		for (size_t i = 0; p < 2 && i < COUNT(plane); i++)
			result = creal(plane[i](x + y * I) / plane_f[i]((float)y + (float)x * I));
		result = (double)((long double)x * y / (y - 1) + llround(x)) + ldexp(x, 9) +
			 jn(3, x) + (double)lrint(y) + scalbnf((float)x, -130);
	}
}

static void use_formats(void)
{
	static const char *const numbers[] = {
		"12345",
		"-0x1f.8p3",
		"1.7976931348623157e308",
		"4.9e-324",
		" +nan(1)",
		"inf",
		"0777",
		"9007199254740993.00000000000000000001",
		"99999999999999999999",
	};
	char word[20];
	long long integer;
	double number;

	for (size_t i = 0; i < COUNT(numbers); i++) {
		number = strtod(numbers[i], NULL) + strtof(numbers[i], NULL);
		integer = strtoll(numbers[i], NULL, 0) + (long long)strtoul(numbers[i], NULL, 16) +
			  strtol(numbers[i], NULL, 10) + (long long)strtoull(numbers[i], NULL, 8);
		sink = snprintf(text, sizeof(text), "%lld %-8x %+05d %#o %c %.3s %p %%", integer,
				sink, (int)i, sink, 'x', numbers[i], (void *)text);
		sink = sscanf(text, "%lld %3[0-9a-f]%*s %lf %5s", &integer, word, &number, word);
		number = strtod(numbers[i], NULL);
		sink = snprintf(text, sizeof(text), "%g %12.4e %#.0G %*.*f %a", number, number,
				number, 9, 3, (double)integer / 7, number);
		sink = sscanf(text, "%lg %le %c%i", &number, &number, word, (int *)pool);
	}
}

static void use_strings(void)
{
	static const char phrase[] = "A stack unwinder, for kernel panics; and for firmware faults";
	static const unsigned sizes[] = { 0, 1, 3, 7, 15, 24, 60, 130, 280 };
	char *copy = text + 300;
	wchar_t letters[80];

	for (size_t i = 0; i < COUNT(sizes); i++) {
		size_t size = sizes[i];

		memset(text, 'a', 299);
		memcpy(text + i, phrase, size % sizeof(phrase));
		text[size + i] = 0;
		memmove(text + i % 3, text + 1, size);
		memcpy(copy + i % 2, text, size + i + 1);
		sink = strlen(text) + strcmp(text, copy) + strncmp(copy, phrase, size) +
		       memcmp(text, copy, size) + strspn(text, "a A") + strcspn(text, ";,") +
		       strcasecmp(text, phrase) + strnlen(text, 40) + strcoll(text, phrase);
		sink = !strchr(text, ';') + !strrchr(text, 'k') + !memchr(text, 'f', size) +
		       !strstr(text, "panics") + !strstr(text, phrase + 20) + !strpbrk(text, "xw") +
		       !strtok(strncpy(copy, phrase, size), " ,") + !strerror((int)i) +
		       !strncat(strcpy(copy, "x"), text, size);
		sink = mbstowcs(letters, phrase, COUNT(letters)) + wcstombs(copy, letters, size) +
		       wcslen(letters) + wcscmp(letters, L"A stack") + !wcsstr(letters, L"for") +
		       wcstol(L" 42", NULL, 0) + (unsigned)wcstod(L"2.5e3", NULL);
	}
#ifdef __GLIBC__
	sink = !rawmemchr(phrase, 0) + !rawmemchr(phrase, 'w');
#endif
}

static int compare(const void *a, const void *b)
{
	return (*(const unsigned *)a > *(const unsigned *)b) -
	       (*(const unsigned *)a < *(const unsigned *)b);
}

static void use_containers(void)
{
	void *blocks[24] = { 0 }, *tree = NULL;

	for (unsigned i = 0; i < 120; i++) {
		void **block = &blocks[opaque(i) % COUNT(blocks)];

		free(i % 3 ? *block : NULL);
		*block = i % 3 == 2 ? calloc(i, 3)
				    : realloc(i % 3 ? NULL : *block,
					      opaque(i) % (i % 4 ? 200 : 9000) + 1);
		pool[i % COUNT(pool)] = opaque(i);
	}
	for (size_t i = 0; i < 20; i++)
		sink = !tsearch(&pool[i], &tree, compare);
	for (size_t i = 0; i < 20; i++)
		sink = !tfind(&pool[i], &tree, compare) + !tdelete(&pool[i], &tree, compare);
	qsort(pool, COUNT(pool), sizeof(pool[0]), compare);
	sink = !bsearch(&pool[9], pool, COUNT(pool), sizeof(pool[0]), compare);
}

static void use_calendar(void)
{
	for (time_t when = 86399; when < 2000000000; when += 777777777) {
		struct tm parts;

		gmtime_r(&when, &parts);
		sink = strftime(text, sizeof(text),
				"%c|%a %B %d %Y %H:%M:%S|%j %U %V %G %p %y %e %D", &parts);
		sink = !strptime(strchr(text, '|') + 1, "%a %B %d %Y %H:%M:%S", &parts);
		parts.tm_mday += 400;
		sink = (unsigned)mktime(&parts) + !asctime(&parts);
	}
}

static void use_patterns(void)
{
#ifdef __GLIBC__
	static const char *const patterns[] = { "^([a-c]+|x{2,3})*[[:digit:]]?$", "(a.)\\1\\b",
						"[^z]*(" };
	regmatch_t matches[3];
	regex_t compiled;

	for (size_t i = 0; i < COUNT(patterns); i++) {
		sink = fnmatch("*[!a-c]?.@(c|h)", patterns[i], FNM_EXTMATCH);
		if (regcomp(&compiled, patterns[i], REG_EXTENDED | REG_ICASE))
			continue;
		sink = regexec(&compiled, i ? "xabab c" : "abxxc7", COUNT(matches), matches, 0);
		regfree(&compiled);
	}
#endif
}

void use_c_library(void)
{
	use_mathematics();
	use_formats();
	use_strings();
	use_containers();
	use_calendar();
	use_patterns();
}
