// SPDX-License-Identifier: MIT
/* Succeeds if a C++ program links with the library and finds its own caller. */
#include <unspool/posix.h>

static __attribute__((noinline)) bool finds_caller(const unspool_space *space)
{
	unspool_addr pcs[2];

	return unspool_backtrace(space, pcs, 2, nullptr, nullptr) == 2 &&
	       pcs[1] == reinterpret_cast<unspool_addr>(__builtin_return_address(0));
}

int main()
{
	static unspool_process process;

	return !finds_caller(unspool_process_scan(&process));
}
