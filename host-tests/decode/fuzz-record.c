// SPDX-License-Identifier: MIT
/* Each input is read as it is, then with a true checksum, which no mutation would find. */
#include "fuzz.h"

#include "decode/record.h"

static void read_sealed(const struct input *input, const uint8_t *data, size_t size)
{
	struct record_header header;
	g_autoptr(GBytes) bytes = NULL;
	uint8_t *copy;

	memcpy(&header, data, sizeof(header));
	if (header.body > size || header.body < sizeof(header))
		return;
	header.size = MIN(header.size, (uint32_t)size - header.body);
	header.crc = record_header_crc(record_crc(0, data + header.body, header.size), &header);
	size = header.body + header.size;
	copy = g_memdup2(data, size);
	memcpy(copy, &header, sizeof(header));
	bytes = g_bytes_new_take(copy, size);
	input_read_bytes(input, bytes, &fuzz_sink);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { .builds = fuzz_builds() };
	g_autoptr(GBytes) bytes = g_bytes_new(data, size);

	input_read_bytes(&input, bytes, &fuzz_sink);
	if (size >= sizeof(struct record_header))
		read_sealed(&input, data, size);
	return 0;
}
