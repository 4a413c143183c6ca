# SPDX-License-Identifier: MIT
# Annotations for Eva, which are added as comments to the preprocessed source. None is taken on
# trust: Eva proves an assertion, and then follows each of its cases apart from the others.

# A read begins below memory, lies in it, runs past its end, or begins above it.
s~unspool_addr last = address + ~/*@ assert address < CODE_START || CODE_START <= address <= STACK_END - size || STACK_END - size < address < STACK_END || address >= STACK_END; */ &~

# Once a rule has been found, it no longer matters how.
s~counts_from_sp = rule->cfa_column~/*@ slevel merge; */ &~

# A number's length matters, and its digits do not. The space before an address depends on it.
s~'a' + digit - 10);~& /*@ slevel merge; */ ;~
s~put_decimal(writer, "  #", n);~& /*@ assert n <= 9 || 9 < n <= 99 || n > 99; */~
s~named = put_name(list, frame);~/*@ slevel merge; */ &~
s~put_address(writer, " ", regs->value~/*@ slevel merge; */ &~

# The letters that wait while a token is expanded fill their array, and no more.
s~uint32_t letter = next_letter(~/*@ widen_hints letters.depth, 12; */ ; &~
s~uint32_t left = packed_field(~/*@ widen_hints letters->depth, 12; */ ; &~

# Frama-C 25 crashes on "if ((0 != 0) || 1)", which the macros of config.h can expand to.
s~(0 != 0)~(0)~g

# A record's body begins in the store or it does not, and each part of it is a byte or nothing.
s~end = header->body + header->size;~/*@ split header->body > size; */ &~
s~if (!store_read(store, at, chunk, part))~/*@ split part; */ &~
