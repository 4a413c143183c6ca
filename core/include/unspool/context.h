/* SPDX-License-Identifier: MIT */
/*
 * What the device was doing, for its crash record. The port's describe hook calls these, and
 * nothing is saved that it does not name:
 *
 *	static void describe(struct unspool_context *context)
 *	{
 *		unspool_save_version(context, "2.0.1");
 *		unspool_save_number(context, "battery_mv", battery_mv);
 *		UNSPOOL_SAVE_VARIABLE(context, link_state);
 *	}
 *
 * Each returns false if the store has no room for it, so the most useful should come first. Names
 * are cut at 32 bytes and texts at 64. Memory is read directly: see docs/records.md.
 */
#ifndef UNSPOOL_CONTEXT_H
#define UNSPOOL_CONTEXT_H

#include <unspool/record.h>

/* These are the tags of docs/record-format.md. */
enum unspool_fact {
	UNSPOOL_FACT_VERSION = 18,
	UNSPOOL_FACT_DEVICE,
	UNSPOOL_FACT_UPTIME,
	UNSPOOL_FACT_KEY,
	UNSPOOL_FACT_LOG,
	UNSPOOL_FACT_REGION
};

/* All of the calls below come to this one. */
UNSPOOL_API bool unspool_save_fact(struct unspool_context *context, enum unspool_fact fact,
				   const char *name, const void *data, unspool_addr first,
				   unspool_addr second);

/* It names the release in a summary. */
UNSPOOL_INLINE bool unspool_save_version(struct unspool_context *context, const char *version)
{
	return unspool_save_fact(context, UNSPOOL_FACT_VERSION, NULL, version, 0, 0);
}

/* A serial number or the like, by which a summary counts devices. */
UNSPOOL_INLINE bool unspool_save_device(struct unspool_context *context, const char *device)
{
	return unspool_save_fact(context, UNSPOOL_FACT_DEVICE, NULL, device, 0, 0);
}

/* The two are added, so a count of either will do. */
UNSPOOL_INLINE bool unspool_save_uptime(struct unspool_context *context, unspool_addr seconds,
					unspool_addr milliseconds)
{
	return unspool_save_fact(context, UNSPOOL_FACT_UPTIME, NULL, NULL, seconds, milliseconds);
}

UNSPOOL_INLINE bool unspool_save_text(struct unspool_context *context, const char *key,
				      const char *text)
{
	return unspool_save_fact(context, UNSPOOL_FACT_KEY, key, text ? text : "", 0, 0);
}

UNSPOOL_INLINE bool unspool_save_number(struct unspool_context *context, const char *key,
					unspool_addr number)
{
	return unspool_save_fact(context, UNSPOOL_FACT_KEY, key, NULL, number, 0);
}

/*
 * The end of a ring buffer of @size bytes, into which @written have been put in all. A buffer that
 * does not wrap is the same. It takes at most half of the room that is left.
 */
UNSPOOL_INLINE bool unspool_save_log(struct unspool_context *context, const void *buffer,
				     size_t size, size_t written)
{
	return unspool_save_fact(context, UNSPOOL_FACT_LOG, NULL, buffer, size, written);
}

/* It is saved whole, or else only its name is. It is read a byte at a time. */
UNSPOOL_INLINE bool unspool_save_region(struct unspool_context *context, const char *name,
					const volatile void *start, size_t size)
{
	return unspool_save_fact(context, UNSPOOL_FACT_REGION, name, NULL, (uintptr_t)start, size);
}

#define UNSPOOL_SAVE_VARIABLE(context, variable) \
	unspool_save_region(context, #variable, &(variable), sizeof(variable))

#endif
