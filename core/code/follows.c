// SPDX-License-Identifier: MIT
#include "../base/arch.h"
#include "../base/call.h"

INTERNAL bool arch_follows_call(const struct unspool_space *space, unspool_addr pc)
{
	call_bytes code;

	return unspool_read(space, pc - sizeof(code), &code, sizeof(code)) && arch_is_call(code);
}
