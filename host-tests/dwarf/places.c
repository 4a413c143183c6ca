// SPDX-License-Identifier: MIT
/* At every byte of code, the functions, files and lines are those that llvm-symbolizer gives. */
#include <inttypes.h>

#include "decode/places.h"
#include "fixture.h"
#include "support/random.h"

#ifndef DAMAGE_ROUNDS
#define DAMAGE_ROUNDS 30
#endif

static void append_place(GString *text, const struct code_place *place)
{
	for_each_in(struct location, at, place->locations) {
		bool inlined = at + 1 < (struct location *)array_data(place->locations) +
						place->locations->len;
		g_autofree char *file = g_path_get_basename(at->file ? at->file : "??");

		g_string_append_printf(text, "%s\n%s:%u\n",
				       inlined ? at->function : place->symbol_name, file, at->line);
	}
}

/* Writes the addresses to a file as well. */
static char *places_of(const char *path)
{
	g_autoptr(Image) image = image_open(path, NULL);
	g_autoptr(GString) addresses = g_string_new(NULL);
	GString *text = g_string_new(NULL);
	struct places *places;

	assert_non_null(image);
	places = places_new(image);
	for_each_in(struct symbol, function, image->functions) {
		for (uint64_t at = function->start; function->sized && at < function->end; at++) {
			g_string_append_printf(addresses, "0x%" PRIx64 "\n", at);
			append_place(text, places_find(places, at));
		}
	}
	places_free(places);
	assert_true(g_file_set_contents(OUT "addresses", addresses->str, -1, NULL));
	return g_string_free(text, false);
}

/* @change is a command that must make no difference. LLVM reads the image before it. */
static void assert_agrees(const char *compiler, const char *change)
{
	g_autofree char *before = NULL, *after = NULL;
	const char *truth;

	build_sample(compiler);
	before = places_of(IMAGE);
	truth = command_output("llvm-symbolizer" LLVM " --output-style=GNU --basenames -e " IMAGE
			       " <" OUT "addresses | sed 's/ (discriminator.*//'");
	assert_contains(truth,
			"store\nmeter.h:14\nstore_twice\nmeter.h:20\nread_meter\nmeter.c:9\n");
	assert_string_equal(before, truth);
	if (!change)
		return;
	command_output("cd " BUILT " && %s", change);
	after = places_of(IMAGE);
	assert_string_equal(after, truth);
}

TEST(each_version_of_dwarf_is_read)
{
	assert_agrees("gcc -gdwarf-2 -gno-strict-dwarf", NULL);
	assert_agrees("gcc -gdwarf-4", NULL);
	assert_agrees("gcc -gdwarf-5 -ffunction-sections", NULL);
	assert_agrees("gcc -gdwarf-5 -gdwarf64", NULL);
	assert_agrees(CLANG " -gdwarf-4", NULL);
	assert_agrees(CLANG " -gdwarf-5 -ffunction-sections", NULL);
}

TEST(other_targets_and_link_time_optimisation_are_read)
{
	assert_agrees(ARM_GCC " -g -ffunction-sections", NULL);
	assert_agrees(CLANG " -g --target=riscv32 -fuse-ld=lld", NULL);
	assert_agrees("gcc -g -flto -fno-inline-functions -fno-inline-functions-called-once", NULL);
}

TEST(compressed_separate_and_shared_dwarf_is_read)
{
	assert_agrees("gcc -g", "objcopy --compress-debug-sections=zstd image");
	assert_agrees("gcc -g -Wl,--build-id=none",
		      "objcopy --only-keep-debug --compress-debug-sections=zlib-gnu image kept && "
		      "objcopy --strip-all --add-gnu-debuglink=kept image");
	assert_agrees("gcc -g", "cp image twin && dwz -m shared image twin && test -s shared");
}

#define PACKAGE "llvm-dwp" LLVM " *.dwo -o image.dwp && rm *.dwo"

TEST(split_dwarf_is_read_from_its_files_or_a_package)
{
	assert_agrees("gcc -gsplit-dwarf -gdwarf-4", "dwp *.dwo -o image.dwp && rm *.dwo");
	assert_agrees("gcc -gsplit-dwarf -gdwarf-5 -ffunction-sections", NULL);
	assert_agrees(CLANG " -gsplit-dwarf -gdwarf-4 -ffunction-sections", PACKAGE);
	assert_agrees(CLANG " -gsplit-dwarf -gdwarf-5 -ffunction-sections", PACKAGE);
	assert_agrees(CLANG " -gsplit-dwarf=single -g", NULL);
}

TEST(split_dwarf_that_has_moved_with_its_image_is_found)
{
	g_autofree char *before = NULL, *after = NULL;

	build_sample("gcc -g -gsplit-dwarf");
	before = places_of(IMAGE);
	command_output("mv " BUILT " " OUT "moved");
	after = places_of(OUT "moved/image");
	assert_contains(after, "store_twice");
	assert_string_equal(after, before);
}

TEST(split_dwarf_that_is_missing_or_of_another_build_is_named)
{
	build_sample("gcc -g -gsplit-dwarf");
	assert_lacks(decode_call_in("_start", ""), "was not found");
	command_output("cp " BUILT "meter.dwo " BUILT "start.dwo");
	assert_contains(decode_call_in("_start", ""), "start.dwo was not found");
	command_output("rm " BUILT "start.dwo");
	assert_contains(decode_call_in("_start", ""), "start.dwo was not found");
}

TEST(an_offset_in_a_detached_part_goes_with_that_part)
{
	build_sample("gcc -g");
	assert_contains(decode_call_in("read_meter.cold", ""), " read_meter.cold+0x");
}

TEST(the_nops_at_the_start_of_a_function_have_its_first_line)
{
	static const char *const compilers[] = {
		"gcc -g -fpatchable-function-entry=4 -fcf-protection=none",
		"gcc -g -fpatchable-function-entry=4 -fcf-protection=none -ffunction-sections",
	};

	for (size_t n = 0; n < ARRAY_SIZE(compilers); n++) {
		g_autofree char *text = NULL;

		build_sample(compilers[n]);
		text = places_of(IMAGE);
		assert_lacks(text, "??");
		assert_lacks(text, "_start\nstart.c:9\n");
		assert_contains(text, "_start\nstart.c:12\n");
	}
}

static void damage(const char *path, const char *whole, size_t size, uint64_t *seed)
{
	g_autofree char *bytes = g_memdup2(whole, size);
	struct elf_section section;
	struct elf_file elf;

	elf_parse(&elf, whole, size);
	for (size_t n = 1; elf_section(&elf, n, &section); n++)
		if (g_str_has_prefix(section.name, ".debug") && section.size &&
		    random_below(seed, 2))
			bytes[section.offset + random_below(seed, section.size)] =
				(char)random_next(seed);
	assert_true(g_file_set_contents_full(path, bytes, (gssize)size, 0, 0600, NULL));
}

/* The sanitizers are the judge of the rest. */
static void assert_survives_damage(const char *path)
{
	g_autofree char *whole = NULL, *intact = places_of(IMAGE);
	unsigned changed = 0;
	size_t size;

	assert_true(g_file_get_contents(path, &whole, &size, NULL));
	for (uint64_t round = 0, seed = 1; round < DAMAGE_ROUNDS; round++) {
		g_autofree char *text = NULL;

		damage(path, whole, size, &seed);
		text = places_of(IMAGE);
		assert_true(strlen(text) > 0);
		changed += !g_str_equal(text, intact);
	}
	assert_true(changed > DAMAGE_ROUNDS / 10);
}

TEST(damaged_dwarf_costs_only_names_and_lines)
{
	build_sample("gcc -gdwarf-4");
	assert_survives_damage(IMAGE);
	build_sample(CLANG " -gsplit-dwarf -gdwarf-5");
	command_output("cd " BUILT " && " PACKAGE);
	assert_survives_damage(IMAGE ".dwp");
	build_sample(CLANG " -gdwarf-5");
	assert_survives_damage(IMAGE);
}
