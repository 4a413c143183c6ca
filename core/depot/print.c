// SPDX-License-Identifier: MIT
/*
 * A depot as text. In the export, a module's line comes before the first trace that needs it:
 *
 *	unspool depot 1 interrupted
 *	  image build-id 3fa91c... at 08000000
 *	  trace 18 x 240: 8000412 80005a6 8000130;
 *	  depot end: 1 traces, 0 dropped;
 */
#include "../report/text.h"
#include "depot.h"

#define PRINTED_MODULES 8 /* one that has been forgotten is just printed again */

struct depot_export {
	const struct unspool_writer *writer;
	const struct unspool_depot *depot;
	const struct unspool_space *space;
	const struct unspool_module *printed[PRINTED_MODULES];
	uint32_t module_count, trace_count;
};

static unspool_addr saved_site(const struct unspool_depot *depot, const unspool_addr *pcs, size_t n)
{
	return !n && depot->interrupted ? pcs[n] : pcs[n] - 1;
}

UNSPOOL_API bool unspool_depot_print(const struct unspool_writer *writer,
				     const struct unspool_depot *depot, uint32_t handle,
				     const struct unspool_space *space)
{
	struct unspool_saved saved = unspool_depot_get(depot, handle);
	struct listing list = { writer, space, NULL, false };
	struct unspool_frame frame;

	frame.label = NULL;
	frame.sure = true;
	for (frame.number = 0; frame.number < saved.depth; frame.number++) {
		frame.pc = saved.pcs[frame.number];
		frame.call_site = saved_site(depot, saved.pcs, frame.number);
		frame.module = unspool_find_module(space, frame.call_site);
		put_frame(&list, &frame);
		put_newline(writer);
	}
	return saved.pcs != NULL;
}

static void export_module(struct depot_export *export, unspool_addr site)
{
	const struct unspool_module *module = unspool_find_module(export->space, site);

	if (!module)
		return;
	for (uint32_t n = 0; n < export->module_count && n < PRINTED_MODULES; n++)
		if (export->printed[n] == module)
			return;
	export->printed[export->module_count++ % PRINTED_MODULES] = module;
	unspool_print_module(export->writer, module);
}

static void export_bucket(struct depot_export *export, const struct depot_view *view,
			  uint32_t bucket)
{
	struct depot_chain chain = { load_shared(&view->table->buckets[bucket]), 0 };

	for (const struct depot_entry *entry; (entry = depot_entry(view, &chain));
	     chain.handle = entry->next) {
		for (size_t n = 0; n < entry->depth; n++)
			export_module(export, saved_site(export->depot, entry->pcs, n));
		put_decimal(export->writer, "  trace ", chain.handle);
		put_decimal(export->writer, " x ", load_shared(&entry->count));
		unspool_put(export->writer, ":");
		for (size_t n = 0; n < entry->depth; n++)
			put_number(export->writer, " ", entry->pcs[n], 1);
		unspool_put(export->writer, ";\n");
		export->trace_count++;
	}
}

UNSPOOL_API void unspool_depot_export(const struct unspool_writer *writer,
				      const struct unspool_depot *depot,
				      const struct unspool_space *space)
{
	struct depot_view view;
	bool has_table = depot_open(depot, &view);
	struct depot_export export;

	export.writer = writer;
	export.depot = depot;
	export.space = space;
	export.module_count = export.trace_count = 0;
	unspool_put(writer, "unspool depot 1");
	unspool_put(writer, depot->interrupted ? " interrupted\n" : "\n");
	for (uint32_t bucket = 0; has_table && bucket < view.bucket_count; bucket++)
		export_bucket(&export, &view, bucket);
	put_decimal(writer, "  depot end: ", export.trace_count);
	put_decimal(writer, " traces, ", has_table ? load_shared(&view.table->dropped) : 0);
	unspool_put(writer, " dropped;\n");
}
