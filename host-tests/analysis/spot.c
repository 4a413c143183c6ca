// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "subject.h"

const char *spot(const struct image *image, uint64_t address)
{
	static char text[256];
	const struct symbol *function = image_function(image, address);
	g_autofree char *instruction = instruction_text(image, address);

	g_snprintf(text, sizeof(text), "%s+%#" PRIx64 " (%s)", function ? function->name : "",
		   address - (function ? function->start : 0), instruction);
	return text;
}
