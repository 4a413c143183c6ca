// SPDX-License-Identifier: MIT
#include "numbering.h"

unsigned number_of(struct numbering *numbering, const void *bytes, size_t size)
{
	g_autoptr(GBytes) string = g_bytes_new(bytes, size);
	void *number;

	if (!numbering->numbers) {
		numbering->numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal);
		numbering->strings = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	}
	if (g_hash_table_lookup_extended(numbering->numbers, string, NULL, &number))
		return GPOINTER_TO_UINT(number);
	g_hash_table_insert(numbering->numbers, string, GUINT_TO_POINTER(numbering->count));
	g_ptr_array_add(numbering->strings, g_steal_pointer(&string));
	return numbering->count++;
}

const void *numbered(const struct numbering *numbering, unsigned number, size_t *size)
{
	return g_bytes_get_data(numbering->strings->pdata[number], size);
}

void numbering_clear(struct numbering *numbering)
{
	g_clear_pointer(&numbering->numbers, g_hash_table_unref);
	g_clear_pointer(&numbering->strings, g_ptr_array_unref);
	numbering->count = 0;
}
