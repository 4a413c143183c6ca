// SPDX-License-Identifier: MIT
/* Tells an image that can be used from the files that people pass by mistake. */
#include <sys/stat.h>

#include "internal.h"

static const char *machine_name(unsigned machine)
{
	switch (machine) {
	case EM_386:
		return "i386";
	case EM_X86_64:
		return "x32";
	case EM_AARCH64:
		return "AArch64 ILP32";
	case EM_MIPS:
		return "MIPS";
	case EM_PPC:
	case EM_PPC64:
		return "PowerPC";
	case EM_S390:
		return "s390";
	case EM_XTENSA:
		return "Xtensa";
	case EM_AVR:
		return "AVR";
	default:
		return "unknown";
	}
}

static bool lies_within(uint64_t offset, uint64_t size, uint64_t file_size)
{
	return offset <= file_size && size <= file_size - offset;
}

static bool is_whole(Elf *elf, const GElf_Ehdr *header, uint64_t file_size)
{
	GElf_Shdr section;

	if (!lies_within(header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize,
			 file_size))
		return false;
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));)
		if (!gelf_getshdr(scn, &section) ||
		    (section.sh_type != SHT_NOBITS &&
		     !lies_within(section.sh_offset, section.sh_size, file_size)))
			return false;
	return true;
}

static bool check_kind(struct image *image, const GElf_Ehdr *header, GError **error)
{
	unsigned address_size = header->e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	g_autofree char *known = target_names();

	if (header->e_type == ET_REL)
		return fail(error, "a relocatable object, with no addresses yet; link it first");
	if (header->e_type == ET_CORE)
		return fail(error, "a core file, not a linked image");
	if (header->e_ident[EI_DATA] != ELFDATA2LSB)
		return fail(error, "big-endian, which is not supported");
	image->target = target_find(header->e_machine, address_size);
	if (!image->target)
		return fail(error, "for another architecture (%s, ELF machine %u), not one of %s",
			    machine_name(header->e_machine), header->e_machine, known);
	return true;
}

bool image_check_header(struct image *image, int fd, GError **error)
{
	GElf_Ehdr header;
	struct stat file;
	const char *start;
	size_t size = 0;

	if (fstat(fd, &file) || !S_ISREG(file.st_mode))
		return fail(error, "not a regular file");
	if (!file.st_size)
		return fail(error, "empty, not an ELF file");
	elf_version(EV_CURRENT);
	image->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!image->elf)
		return fail(error, "truncated or damaged: %s", elf_errmsg(-1));
	if (elf_kind(image->elf) == ELF_K_AR)
		return fail(error, "an archive of relocatable objects; link it first");
	start = elf_rawfile(image->elf, &size);
	if (!start || size < SELFMAG || memcmp(start, ELFMAG, SELFMAG) != 0)
		return fail(error, "not an ELF file");
	if (!gelf_getehdr(image->elf, &header))
		return fail(error, "truncated or damaged: it has no whole ELF header");
	if (!check_kind(image, &header, error))
		return false;
	if (!is_whole(image->elf, &header, size))
		return fail(error, "truncated: its sections run past its %zu bytes", size);
	if (!elf_nextscn(image->elf, NULL))
		return fail(error, "its section headers were removed; use the linker's output");

	image->entry = without_thumb_bit(image, header.e_entry);
	image->relocatable = header.e_type == ET_DYN;
	return true;
}
