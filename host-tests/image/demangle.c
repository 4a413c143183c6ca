// SPDX-License-Identifier: MIT
/* c++filt says what each name should be. */
#include "image/image.h"
#include "support/command.h"
#include "support/random.h"
#include "support/test.h"

#define NAMES "build/tests/image/names"

/* From rustc 1.95, for a crate with each kind of path, type and constant. */
static const char *const rust_names[] = {
	"_RINvCs6oocjQG87Z5_2fw2ofAPtj3_EB2_",
	"_RINvCs6oocjQG87Z5_2fw2ofDINtNtNtCsgEmfK2I1SDS_4core3ops8function2FnThEEp6OutputcEL_EB2_",
	"_RINvCs6oocjQG87Z5_2fw2ofDNtB2_4Portp4WordhNtNtCsgEmfK2I1SDS_4core6marker4SendEL_EB2_",
	"_RINvCs6oocjQG87Z5_2fw2ofFG_RL0_eEuEB2_",
	"_RINvCs6oocjQG87Z5_2fw2ofFUKCmOuEbEB2_",
	"_RINvCs6oocjQG87Z5_2fw2ofThEEB2_",
	"_RINvCs6oocjQG87Z5_2fw4flagKb1_Kc78_Kln5_EB2_",
	"_RNCNvCs6oocjQG87Z5_2fwu9gre_6ka8i0B3_",
	"_RNvCs6oocjQG87Z5_2fwu9gre_6ka8i",
	"_RNvMCs6oocjQG87Z5_2fwINtB2_4UartQSaKj10_E4sendB2_",
	"_RNvXs_Cs6oocjQG87Z5_2fwINtB4_4UarthKj4_ENtB4_4Port3put",
	"_RNvYsNtCs6oocjQG87Z5_2fw4Port3putB5_",
	"_ZN40_$LT$fw..Uart$u20$as$u20$fw..Port$GT$3put17h0123456789abcdefE",
	"_ZN2fw4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE",
	NULL,
};

static void assert_all_agree(const char *filter, bool parameters)
{
	g_auto(GStrv) names = g_strsplit(command_output("cat " NAMES), "\n", -1);
	g_auto(GStrv) truths = g_strsplit(command_output("%s <" NAMES, filter), "\n", -1);

	assert_true(g_strv_length(names) > 10);
	for (size_t n = 0; names[n]; n++) {
		g_autofree char *plain = symbol_demangle(names[n], parameters);

		assert_string_equal(plain, truths[n]);
	}
}

TEST(each_name_in_the_cxx_library_is_demangled_with_and_without_parameters)
{
	/* c++filt keeps the parameters of a thunk's function. */
	command_output("nm -DP --defined-only --without-symbol-versions "
		       "$(gcc -print-file-name=libstdc++.so.6) | "
		       "awk '$2 ~ /[TW]/ && !/^_Z(T|GT)/ { print $1 }' >" NAMES);
	assert_all_agree("c++filt --no-verbose", true);
	assert_all_agree("c++filt --no-verbose --no-params", false);
}

TEST(both_manglings_of_rust_are_demangled)
{
	g_autofree char *lines = g_strjoinv("\n", (char **)rust_names);

	assert_true(g_file_set_contents(NAMES, lines, -1, NULL));
	assert_all_agree("c++filt --no-verbose --format=rust", false);
}

static void assert_demangled(const char *name, const char *wanted)
{
	g_autofree char *plain = symbol_demangle(name, false);

	assert_string_equal(plain, wanted);
}

TEST(a_detached_part_keeps_its_suffix)
{
	assert_demangled("_ZNK5Timer4tickEi.cold", "Timer::tick.cold");
	assert_demangled("_RNvC2fw4main.cold", "fw::main.cold");
	assert_demangled("_RNvC2fw4main.llvm.1234", "fw::main");
}

TEST(any_other_name_is_left_alone)
{
	static const char *const names[] = {
		"i", "_Z", "_R", "_Reset", "_ZN99", "_RB_", "_RNvB_1f"
	};

	for (size_t n = 0; n < ARRAY_SIZE(names); n++)
		assert_demangled(names[n], names[n]);
}

/* The sanitizers are the judge of the rest. */
TEST(a_damaged_name_still_gives_some_text)
{
	static const char letters[] = "BINEuR_09$";
	uint64_t seed = 1;

	for (unsigned round = 0; round < 5000; round++) {
		g_autofree char *name = g_strdup(rust_names[round % (ARRAY_SIZE(rust_names) - 1)]);
		g_autofree char *plain = NULL;

		name[2 + random_below(&seed, strlen(name) - 2)] =
			letters[random_below(&seed, sizeof(letters))];
		plain = symbol_demangle(name, false);
		assert_true(strlen(plain) > 0);
	}
}
