// SPDX-License-Identifier: MIT
#include "prstatus.h"

struct prstatus_layout prstatus_layout(const struct target *target)
{
	const struct host *host = target->host;
	bool wide = target->address_size == 8;
	struct prstatus_layout layout = { .at_pid = wide ? 32 : 24,
					  .at_registers = wide ? 112 : 72,
					  .count = host->core_register_count,
					  .numbers = host->core_registers };

	/* One more for pr_fpvalid. */
	layout.size = layout.at_registers + (host->core_words + 1) * target->address_size;
	return layout;
}
