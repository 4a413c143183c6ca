// SPDX-License-Identifier: MIT
/* A crash for programs. docs/fleet.md lists the members. */
#include "builds.h"
#include "show.h"

#define MAX_EXACT_NUMBER (UINT64_C(1) << 53) /* in a reader that has only doubles */

static json_t *address_if(bool known, uint64_t address)
{
	return known ? json_address(address) : json_null();
}

static json_t *line_json(unsigned line)
{
	return line ? json_integer(line) : json_null();
}

static json_t *frame_json(const struct crash *crash, const struct crash_frame *frame,
			  const struct location *at, bool inlined)
{
	const struct crash_module *module = frame->module;
	json_t *json =
		json_pack("{sI so so so so so sb sb sb so so}", "number", (json_int_t)frame->number,
			  "pc", json_address(frame->pc), "sp", address_if(frame->has_sp, frame->sp),
			  "function", json_text(at->function), "file", json_text(at->file), "line",
			  line_json(at->line), "inlined", inlined, "sure", frame->sure,
			  "interrupted", frame->interrupted, "module",
			  json_text(module && !module->name ? "image"
				    : module		    ? module->name
							    : NULL),
			  "module_pc",
			  address_if(module, module ? link_address(crash, module, frame->pc) : 0));

	if (frame->stack)
		json_object_set_new(json, "stack", json_text(frame->stack));
	if (frame->hidden && !inlined)
		json_object_set_new(json, "cycle",
				    json_pack("{sI sI}", "period", (json_int_t)frame->period,
					      "hidden", (json_int_t)frame->hidden));
	return json;
}

static json_t *task_json(const struct crash *crash, const struct crash_task *task)
{
	json_t *frames = json_array(), *registers = json_object();
	const char *status = task_status(task), *no_end = task_has_trace(task) ? "cut off" : NULL;
	g_autofree char *own_name = status ? g_strndup(task->name, (size_t)(status - task->name))
					   : g_strdup(task->name);
	g_autofree char *words = status ? g_strdup(status + strlen(" [")) : NULL;
	char name[REGISTER_NAME_SIZE];

	if (words && g_str_has_suffix(words, "]"))
		words[strlen(words) - 1] = 0;
	for_each_in(struct crash_register, reg, task->registers)
		json_object_set_new(registers, crash->target->register_name(reg->number, name),
				    json_address(reg->value));
	for_each_in(struct crash_frame, frame, task->frames) {
		struct location unknown = { .function = frame->label };
		GArray *all = frame->place ? frame->place->locations : NULL;

		if (!all)
			json_array_append_new(frames, frame_json(crash, frame, &unknown, false));
		for (unsigned n = 0; all && n < all->len; n++)
			json_array_append_new(frames,
					      frame_json(crash, frame,
							 &g_array_index(all, struct location, n),
							 n + 1 < all->len));
	}
	return json_pack("{so so* so so s{so so}}", "name", json_text(own_name), "status",
			 words ? json_text(words) : NULL, "registers", registers, "frames", frames,
			 "end", "reason", json_text(task->end ? task->end : no_end), "address",
			 address_if(task->has_where, task->where));
}

static json_t *module_json(const struct crash_module *module)
{
	g_autofree char *id = hex_string(module->id, module->sampled ? 0 : module->id_size);

	return json_pack("{so so so so sb}", "name",
			 json_text(module->name ? module->name : "image"), "build_id",
			 json_text(*id ? id : NULL), "bias", json_address(module->bias), "file",
			 json_text(module->build ? module->build->path : NULL), "verified",
			 module->verified);
}

static json_t *source_json(const struct crash *crash, char *const *roots)
{
	struct source_line source = find_source_line(crash, roots);
	g_autofree char *text = source.text;

	if (!text)
		return json_null();
	return json_pack("{so so so sb so}", "file", json_text(source.location->file), "line",
			 line_json(source.location->line), "text", json_text(text), "stale",
			 source.stale, "doubt", json_text(source.doubt));
}

static json_t *strings_json(GPtrArray *strings)
{
	json_t *json = json_array();

	for (unsigned n = 0; n < strings->len; n++)
		json_array_append_new(json, json_text(strings->pdata[n]));
	return json;
}

static void add_context(json_t *json, const struct crash_context *context)
{
	json_t *keys = json_object(), *regions = json_array();

	for_each_in(struct crash_key, key, context->keys) {
		g_autofree char *name = g_utf8_make_valid(key->name, -1);
		bool is_exact = key->number <= MAX_EXACT_NUMBER;

		json_object_set_new(keys, name,
				    key->text  ? json_text(key->text)
				    : is_exact ? json_integer((json_int_t)key->number)
					       : json_address(key->number));
	}
	for_each_in(struct crash_region, region, context->regions)
		json_array_append_new(
			regions, json_pack("{so so so}", "name", json_text(region->name), "address",
					   json_address(region->address), "bytes",
					   json_take(hex_string(region->bytes, region->size))));
	json_object_set_new(json, "version", json_text(context->version));
	json_object_set_new(json, "device", json_text(context->device));
	json_object_set_new(json, "uptime_ms",
			    context->has_uptime ? json_integer((json_int_t)context->uptime)
						: json_null());
	json_object_set_new(json, "keys", keys);
	json_object_set_new(json, "log", json_text(context->log ? context->log->str : NULL));
	json_object_set_new(json, "regions", regions);
}

json_t *crash_json(const struct crash *crash, char *const *roots)
{
	static const char *const forms[] = {
		[FORM_RECORD] = "record", [FORM_REPORT] = "report", [FORM_CORE] = "core"
	};
	json_t *json = json_object(), *tasks = json_array(), *modules = json_array();

	for_each_task(task, crash)
		json_array_append_new(tasks, task_json(crash, task));
	for_each_in(struct crash_module, module, crash->modules)
		json_array_append_new(modules, module_json(module));

	json_object_set_new(json, "fingerprint", json_string(crash->fingerprint));
	json_object_set_new(json, "form", json_string(forms[crash->form]));
	json_object_set_new(json, "kind", json_text(crash->kind));
	json_object_set_new(json, "architecture", json_string(crash->target->name));
	json_object_set_new(json, "cpu", crash->cpu < 0 ? json_null() : json_integer(crash->cpu));
	json_object_set_new(json, "message", json_text(crash->message));
	json_object_set_new(json, "cause", json_text(crash->cause));
	json_object_set_new(json, "later_crashes", json_integer(crash->later_crashes));
	add_context(json, &crash->context);
	json_object_set_new(json, "source_line", source_json(crash, roots));
	json_object_set_new(json, "tasks", tasks);
	json_object_set_new(json, "modules", modules);
	json_object_set_new(json, "notes", strings_json(crash->notes));
	json_object_set_new(json, "incomplete", strings_json(crash->faults));
	return json;
}
