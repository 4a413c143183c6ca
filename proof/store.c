// SPDX-License-Identifier: MIT
/* A panic finds any bytes in the store, and either counts the crash or makes room for a record. */
#include "image.h"

int main(void)
{
	struct record_sink sink;

	sink_open(&sink, own_store(), own_space());
	return 0;
}
