// SPDX-License-Identifier: MIT
/* Which profile a 32-bit Arm image is for: "Addenda to the ABI for the Arm Architecture", 3. */
#include "../../tools/target/host.target.h"

enum arm_tag {
	TAG_FILE = 1,
	TAG_CPU_RAW_NAME = 4,
	TAG_CPU_NAME,
	TAG_CPU_ARCH,
	TAG_CPU_ARCH_PROFILE,
	TAG_ARM_ISA_USE,
	TAG_COMPATIBILITY = 32,
};

#define ARCH_V7 10 /* of TAG_CPU_ARCH */

/* Numbers are ULEB128. Those that matter here have one byte. */
static unsigned take_attribute_number(struct span *from)
{
	unsigned first = from->size ? *from->bytes : 0;

	for (bool more = true; more && from->size; from->size--)
		more = *from->bytes++ & 0x80;
	return first;
}

static void skip_attribute_string(struct span *from)
{
	for (bool more = true; more && from->size; from->size--)
		more = *from->bytes++;
}

/* The value of a numeric attribute of the whole file, or 0. Arm's own come first in the section. */
static unsigned arm_attribute(const struct elf_file *elf, enum arm_tag wanted)
{
	/* 'A', a length, "aeabi", then TAG_FILE and a length that counts from it. */
	enum {
		AT_VENDOR = 5,
		AT_SCOPE = 11,
		AT_TAGS = 16
	};
	struct elf_section section;
	struct span tags;

	if (!elf_section_named(elf, ".ARM.attributes", &section) || section.size < AT_TAGS ||
	    memcmp(section.bytes + AT_VENDOR, "aeabi", sizeof("aeabi")) != 0 ||
	    section.bytes[AT_SCOPE] != TAG_FILE)
		return 0;
	tags.bytes = section.bytes + AT_TAGS;
	tags.size = CLAMP(AT_SCOPE + elf_number(section.bytes + AT_SCOPE + 1, 4), AT_TAGS,
			  section.size) -
		    AT_TAGS;
	while (tags.size) {
		unsigned tag = take_attribute_number(&tags), value = 0;
		bool is_string = tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME ||
				 (tag > TAG_COMPATIBILITY && tag % 2);

		if (!is_string)
			value = take_attribute_number(&tags);
		if (is_string || tag == TAG_COMPATIBILITY)
			skip_attribute_string(&tags);
		if (tag == wanted)
			return value;
	}
	return 0;
}

/*
 * 'M', 'A' or 'R'; 'S' for code that suits either of the last two, or a processor older than the
 * profiles; or 0 if the file does not say. lld keeps the attributes of its first object alone,
 * which may be assembly that names no processor, so those count only beside an A32 entry point.
 */
static unsigned arm_profile(const struct elf_file *elf)
{
	unsigned profile = arm_attribute(elf, TAG_CPU_ARCH_PROFILE);

	if (!profile && arm_attribute(elf, TAG_ARM_ISA_USE) && !(elf->entry & 1))
		return 'S';
	return profile;
}
