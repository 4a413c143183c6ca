// SPDX-License-Identifier: MIT
/* The other unwinders. All three export the same names, so two are loaded apart from the rest. */
#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <err.h>
#include <libunwind.h>
#include <signal.h>

#include "bench.h"

/* The Itanium C++ ABI's unwinding interface. */
struct itanium {
	int (*backtrace)(int (*visit)(void *context, void *list), void *list);
	uintptr_t (*get_ip)(void *context);
};

struct list {
	const struct itanium *unwinder;
	uintptr_t *pcs;
	size_t count;
};

static struct itanium libgcc, llvm;

static void load(struct itanium *unwinder, const char *library)
{
	void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);

	if (!handle)
		errx(1, "%s", dlerror());
	unwinder->backtrace = dlsym(handle, "_Unwind_Backtrace");
	unwinder->get_ip = dlsym(handle, "_Unwind_GetIP");
}

void peers_open(void)
{
	load(&libgcc, "libgcc_s.so.1");
	load(&llvm, "libunwind.so.1");
}

static int add_frame(void *context, void *opaque)
{
	struct list *list = opaque;

	list->pcs[list->count++] = list->unwinder->get_ip(context);
	return list->count == MAX_PCS;
}

static size_t trace_itanium(const struct itanium *unwinder, uintptr_t *pcs)
{
	struct list list = { unwinder, pcs, 0 };

	unwinder->backtrace(add_frame, &list);
	return list.count;
}

size_t trace_libgcc(uintptr_t *pcs)
{
	return trace_itanium(&libgcc, pcs);
}

size_t trace_llvm(uintptr_t *pcs)
{
	return trace_itanium(&llvm, pcs);
}

size_t trace_unw_backtrace(uintptr_t *pcs)
{
	return (size_t)unw_backtrace((void **)pcs, MAX_PCS);
}

size_t trace_unw_step(uintptr_t *pcs)
{
	unw_context_t context;
	unw_cursor_t cursor;
	size_t count = 0;

	unw_getcontext(&context);
	unw_init_local(&cursor, &context);
	while (count < MAX_PCS && unw_step(&cursor) > 0)
		unw_get_reg(&cursor, UNW_REG_IP, &pcs[count++]);
	return count;
}

/* libunwind blocks signals around each step. A kernel would not pay for that, so nor does it. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
	(void)how, (void)set, (void)old;
	return 0;
}

/* The limit: it trusts every frame pointer, and checks only for the end. */
size_t trace_bare(uintptr_t *pcs)
{
	const uintptr_t *record = __builtin_frame_address(0);
	size_t count = 0;

	while (count < MAX_PCS && (const void *)(record + 2) < frame_pointer_top) {
		pcs[count++] = record[1];
		record = (const uintptr_t *)record[0];
	}
	return count;
}
