/* SPDX-License-Identifier: MIT */
/*
 * The bounded reader that table bytes pass through. Reading past the end yields zero and fails
 * the reader for good, so a parser checks once, after a run of reads.
 */
#ifndef UNSPOOL_BASE_READER_H
#define UNSPOOL_BASE_READER_H

#include "arith.h"

struct reader {
	const uint8_t *at, *end; /* both NULL once it has failed */
};

INLINE void reader_fail(struct reader *r)
{
	r->at = r->end = NULL;
}

INLINE void reader_copy(struct reader *to, const struct reader *from)
{
	to->at = from->at;
	to->end = from->end;
}

INLINE bool reader_ok(const struct reader *r)
{
	return r->at != NULL;
}

INLINE size_t reader_left(const struct reader *r)
{
	return (uintptr_t)r->end - (uintptr_t)r->at;
}

/* Reads @bytes from @offset to their end. */
INLINE_UNLESS_SMALL void reader_open(struct reader *r, const struct unspool_bytes *bytes,
				     size_t offset)
{
	if (offset >= bytes_size(bytes)) {
		reader_fail(r);
		return;
	}
	r->at = (const uint8_t *)bytes->start + offset;
	r->end = bytes->end;
}

/* Consumes @size bytes and returns them, or NULL. */
INLINE const uint8_t *reader_take(struct reader *r, unspool_addr size)
{
	const uint8_t *taken = r->at;

	if (RARELY(size > reader_left(r) || !taken)) {
		reader_fail(r);
		return NULL;
	}
	r->at += size;
	return taken;
}

/* Moves the next @size bytes into a reader of their own, which may be @r itself. */
INLINE void reader_split(struct reader *r, unspool_addr size, struct reader *part)
{
	const uint8_t *taken = reader_take(r, size);

	part->end = r->at;
	part->at = taken;
}

INLINE uint8_t read_u8(struct reader *r)
{
	if (USUALLY(r->at != r->end))
		return *r->at++; /* NOLINT(clang-analyzer-core.NullDereference): NULL is its end */
	reader_fail(r);
	return 0;
}

/* DWARF is not aligned. Compilers make this one load only where that is safe. */
INLINE uint32_t load_u32(const uint8_t *p)
{
	return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

INLINE uint64_t load_u64(const uint8_t *p)
{
	return load_u32(p) | (uint64_t)load_u32(p + 4) << 32;
}

ALWAYS_INLINE uint32_t load_aligned(const uint8_t *p)
{
	typedef uint32_t __attribute__((__may_alias__)) any_word;

	return *(const any_word *)__builtin_assume_aligned(p, sizeof(any_word));
}

/* Numbers wider than an address keep their low bits. @size is not zero. */
INTERNAL unspool_addr read_sized(struct reader *r, unsigned size, bool is_signed);
INTERNAL unspool_addr read_long_leb(struct reader *r, bool is_signed);

INLINE unspool_addr read_fixed(struct reader *r, unsigned size)
{
	return read_sized(r, size, false);
}

INLINE unspool_addr read_leb(struct reader *r, bool is_signed)
{
	struct reader rest;
	unspool_addr value;

	if (!HAS_FAST)
		return read_long_leb(r, is_signed);
	if (!RARELY(r->at == r->end || *r->at >= 0x80))
		return is_signed ? sign_extend(*r->at++, 7) : *r->at++;
	if (!is_signed && reader_left(r) > 1 && r->at[1] < 0x80) {
		r->at += 2;
		return (r->at[-2] & 0x7fU) | (unspool_addr)r->at[-1] << 7;
	}

	/* A reader whose address is never passed on can stay in registers. */
	reader_copy(&rest, r);
	value = read_long_leb(&rest, is_signed);
	reader_copy(r, &rest);
	return value;
}

INLINE unspool_addr read_uleb(struct reader *r)
{
	return read_leb(r, false);
}

INLINE unspool_addr read_sleb(struct reader *r)
{
	return read_leb(r, true);
}

#endif
