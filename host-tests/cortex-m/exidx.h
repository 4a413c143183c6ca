/* SPDX-License-Identifier: MIT */
/* Builds .ARM.exidx and .ARM.extab for the target. Opcodes are as in EHABI 10.3. */
#define INDEX_ADDRESS TARGET_TABLES
#define EXTAB_ADDRESS (TARGET_CODE - 0x1000)

#define CANTUNWIND	      1
#define INLINE_ENTRY(a, b, c) (0x80000000U | (a) << 16 | (b) << 8 | (c))
#define FINISH		      0xb0
#define POP_R4_LR	      0xa8
#define NO_FRAME	      INLINE_ENTRY(FINISH, FINISH, FINISH)
#define FRAME_OF_R4_LR	      INLINE_ENTRY(POP_R4_LR, FINISH, FINISH)

static uint32_t index_table[64], extab_table[64];
static unsigned index_words, extab_words;

static uint32_t prel31(uint32_t to)
{
	return (to - (INDEX_ADDRESS + 4 * index_words)) & 0x7fffffff;
}

static void add_entry(uint32_t function, uint32_t word)
{
	index_table[index_words] = prel31(function);
	index_table[index_words + 1] = word;
	index_words += 2;
	t.module.exidx = target_bytes(index_table, 4 * index_words, INDEX_ADDRESS);
}

static void add_extab_entry(uint32_t function, const uint32_t *words, unsigned count)
{
	add_entry(function, prel31(EXTAB_ADDRESS + 4 * extab_words - 4));
	while (count--)
		extab_table[extab_words++] = *words++;
	t.module.extab = target_bytes(extab_table, 4 * extab_words, EXTAB_ADDRESS);
}

/* A function that has no caller, from @address to the end of the code. */
static void add_outermost(uint32_t address)
{
	static struct unspool_range entry;

	entry = (struct unspool_range){ address, TARGET_CODE + TARGET_CODE_SIZE };
	t.space.entries = &entry;
	t.space.entry_count = 1;
}
