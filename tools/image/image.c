// SPDX-License-Identifier: MIT
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include <libiberty/demangle.h>

#include "internal.h"

static void open_module(struct image *image)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = dwfl_build_id_find_elf,
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};

	/* libdw would ask these servers for any debug file that it does not find. */
	g_unsetenv("DEBUGINFOD_URLS");
	image->dwfl = dwfl_begin(&callbacks);
	image->module = dwfl_report_elf(image->dwfl, image->path, image->path, -1, 0, true);
	dwfl_report_end(image->dwfl, NULL, NULL);
}

/* Asking libdw for the module's DWARF would find the file too, but would inflate all of it. */
static int find_debug_file(const struct image *image)
{
	GElf_Word crc = 0;
	const char *link = dwelf_elf_gnu_debuglink(image->elf, &crc);
	const unsigned char *id;
	char *name = NULL;
	GElf_Addr unused;
	int fd;

	if (!image->module || section_named(image->elf, ".debug_info"))
		return -1;
	/* The search compares build IDs only once the module's own has been read. */
	dwfl_module_build_id(image->module, &id, &unused);
	fd = dwfl_standard_find_debuginfo(image->module, NULL, image->path, 0, image->path, link,
					  crc, &name);
	free(name);
	return fd;
}

static bool load(struct image *image, const char *debug_path, GError **error)
{
	image->fd = open(image->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (image->fd < 0)
		return fail(error, "%s", g_strerror(errno));
	if (!image_check_header(image, image->fd, error) || !image_load_sections(image, error))
		return false;
	open_module(image);
	image->debug_fd =
		debug_path ? open(debug_path, O_RDONLY | O_CLOEXEC) : find_debug_file(image);
	if (image->debug_fd >= 0)
		image->debug_elf = elf_begin(image->debug_fd, ELF_C_READ_MMAP, NULL);
	image_load_symbols(image);
	image_load_code(image);
	image_choose_functions(image);
	return image_load_id(image, error) && image_load_cfi(image, error);
}

struct image *image_open_with(const char *path, const char *debug_path, GError **error)
{
	g_autoptr(Image) image = g_new0(struct image, 1);

	image->path = g_strdup(path);
	image->debug_fd = -1;
	image->sections = array_of(struct image_section);
	image->code = array_of(struct range);
	image->data = array_of(struct range);
	image->symbols = array_of(struct symbol);
	image->functions = array_of(struct symbol);
	if (!load(image, debug_path, error)) {
		g_prefix_error(error, "%s: ", path);
		return NULL;
	}
	return g_steal_pointer(&image);
}

struct image *image_open(const char *path, GError **error)
{
	return image_open_with(path, NULL, error);
}

void image_close(struct image *image)
{
	if (!image)
		return;
	g_array_unref(image->sections);
	g_array_unref(image->code);
	g_array_unref(image->data);
	g_array_unref(image->symbols);
	g_array_unref(image->functions);
	dwfl_end(image->dwfl);
	elf_end(image->debug_elf);
	elf_end(image->elf);
	if (image->debug_fd >= 0)
		close(image->debug_fd);
	if (image->fd >= 0)
		close(image->fd);
	g_free(image->inflated);
	g_free(image->path);
	g_free(image);
}

const uint8_t *image_bytes(const struct image *image, uint64_t address, size_t *size)
{
	const struct image_section *section = ranges_find(image->sections, address);

	*size = 0;
	if (!section || !section->bytes)
		return NULL;
	*size = section->end - address;
	return section->bytes + (address - section->start);
}

char *symbol_demangle(const char *name, bool parameters)
{
	g_autofree char *rust = rust_demangle(name, 0);
	g_autofree char *base = g_strndup(name, strcspn(name, ".@"));
	g_autofree char *cxx = cplus_demangle_v3(base, DMGL_ANSI | (parameters ? DMGL_PARAMS : 0));

	/* A suffix such as ".cold" tells a part or a clone from its function. */
	if (!rust && cxx)
		return g_strconcat(cxx, name + strlen(base), NULL);
	return g_strdup(rust ? rust : name);
}
