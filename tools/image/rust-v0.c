// SPDX-License-Identifier: MIT
/* Rust's second mangling, "v0", as the rustc book specifies it. Hashes are left out. */
#include <inttypes.h>
#include <stdbool.h>

#include "demangle.h"

/* References back into the name can make a short one spell a vast one, or go round in a circle. */
#define MAX_DEPTH  200
#define MAX_STEPS  20000
#define MAX_LENGTH 65536

struct parser {
	const char *start, *at; /* references count from @start */
	GString *out;
	unsigned depth, steps;
	uint64_t lifetimes; /* how many are bound */
	bool failed;
};

typedef void production(struct parser *p);

static production value_path, type_path, type, constant;

static bool eat(struct parser *p, char c)
{
	if (p->failed || *p->at != c)
		return false;
	p->at++;
	return true;
}

static char next(struct parser *p)
{
	p->failed |= !*p->at;
	if (p->failed)
		return '\0';
	return *p->at++;
}

static void put(struct parser *p, const char *text)
{
	g_string_append(p->out, text);
}

/* "_" is 0, "0_" is 1, and so on in base 62. */
static uint64_t number(struct parser *p)
{
	static const char digits[] =
		"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	uint64_t value = 0;

	if (eat(p, '_'))
		return 0;
	while (!p->failed && !eat(p, '_')) {
		const char *digit = strchr(digits, next(p));

		p->failed |= !digit;
		value = value * (sizeof(digits) - 1) + (digit ? (uint64_t)(digit - digits) : 0);
	}
	return value + 1;
}

static uint64_t optional_number(struct parser *p, char tag)
{
	return eat(p, tag) ? number(p) + 1 : 0;
}

/* Punycode is that of host names, with an underscore for the last hyphen. */
static char *from_punycode(char *code)
{
	char *mark = strrchr(code, '_');
	g_autofree char *host = NULL;

	if (mark)
		*mark = '-';
	host = g_strconcat("xn--", code, NULL);
	return g_hostname_to_unicode(host);
}

/* To free. */
static char *identifier(struct parser *p)
{
	bool is_punycode = eat(p, 'u');
	g_autofree char *text = NULL;
	char *decoded;
	size_t length = 0;

	p->failed |= !g_ascii_isdigit(*p->at);
	if (!eat(p, '0'))
		while (g_ascii_isdigit(*p->at) && length < MAX_LENGTH)
			length = 10 * length + (size_t)(*p->at++ - '0');
	eat(p, '_');
	p->failed |= strnlen(p->at, length) < length;
	text = g_strndup(p->at, p->failed ? 0 : length);
	p->at += strlen(text);
	decoded = is_punycode ? from_punycode(text) : NULL;
	return decoded ? decoded : g_steal_pointer(&text);
}

static void put_identifier(struct parser *p)
{
	g_autofree char *name = identifier(p);

	put(p, name);
}

/* Every step down in the grammar passes through here, which bounds the work. */
static void descend(struct parser *p, production *rule)
{
	p->failed |= p->depth == MAX_DEPTH || ++p->steps > MAX_STEPS || p->out->len > MAX_LENGTH;
	if (p->failed)
		return;
	p->depth++;
	rule(p);
	p->depth--;
}

static void reference(struct parser *p, production *rule)
{
	uint64_t offset = number(p);
	const char *after = p->at;

	p->failed |= offset >= (uint64_t)(after - p->start);
	if (p->failed)
		return;
	p->at = p->start + offset;
	descend(p, rule);
	p->at = after;
}

static void between(struct parser *p, const char *before, production *rule, const char *after)
{
	put(p, before);
	descend(p, rule);
	put(p, after);
}

static void unprinted(struct parser *p, production *rule)
{
	size_t length = p->out->len;

	descend(p, rule);
	g_string_truncate(p->out, length);
}

/* Returns how many there were before the closing E. */
static unsigned list(struct parser *p, production *rule, const char *separator)
{
	unsigned count = 0;

	for (; !p->failed && !eat(p, 'E'); count++)
		between(p, count ? separator : "", rule, "");
	return count;
}

/* @index counts back from the lifetime that was bound last. 0 is one that was erased. */
static void put_lifetime(struct parser *p, uint64_t index)
{
	uint64_t place = p->lifetimes - index;

	if (!index)
		put(p, "'_");
	else if (place <= 'z' - 'a')
		g_string_append_printf(p->out, "'%c", 'a' + (int)place);
	else
		g_string_append_printf(p->out, "'_%" PRIu64, place);
}

static void with_binder(struct parser *p, production *rule)
{
	uint64_t count = optional_number(p, 'G'), outer = p->lifetimes;

	p->failed |= count > MAX_DEPTH;
	for (uint64_t n = 0; !p->failed && n < count; n++) {
		p->lifetimes++;
		put(p, n ? ", " : "for<");
		put_lifetime(p, 1);
	}
	between(p, count ? "> " : "", rule, "");
	p->lifetimes = outer;
}

static void argument(struct parser *p)
{
	if (eat(p, 'L'))
		put_lifetime(p, number(p));
	else
		descend(p, eat(p, 'K') ? constant : type);
}

/* A capital namespace is one of the compiler's own, such as that of closures. */
static void nested_path(struct parser *p, production *parent)
{
	char space[2] = { next(p) };
	g_autofree char *name = NULL;
	uint64_t ordinal;

	descend(p, parent);
	ordinal = optional_number(p, 's');
	name = identifier(p);
	if (g_ascii_isupper(*space))
		g_string_append_printf(p->out, "::{%s%s%s#%" PRIu64 "}",
				       *space == 'C'   ? "closure"
				       : *space == 'S' ? "shim"
						       : space,
				       *name ? ":" : "", name, ordinal);
	else if (*name)
		g_string_append_printf(p->out, "::%s", name);
}

static void path(struct parser *p, production *self)
{
	char tag = next(p);

	switch (tag) {
	case 'C':
		optional_number(p, 's');
		put_identifier(p);
		break;
	case 'N':
		nested_path(p, self);
		break;
	case 'M':
	case 'X':
	case 'Y':
		if (tag != 'Y') { /* where the impl block is */
			optional_number(p, 's');
			unprinted(p, type_path);
		}
		between(p, "<", type, "");
		if (tag != 'M')
			between(p, " as ", type_path, "");
		put(p, ">");
		break;
	case 'I':
		between(p, "", self, self == value_path ? "::<" : "<");
		list(p, argument, ", ");
		put(p, ">");
		break;
	case 'B':
		reference(p, self);
		break;
	default:
		p->failed = true;
	}
}

static void value_path(struct parser *p)
{
	path(p, value_path);
}

static void type_path(struct parser *p)
{
	path(p, type_path);
}

static void signature(struct parser *p)
{
	put(p, eat(p, 'U') ? "unsafe " : "");
	if (eat(p, 'K')) {
		g_autofree char *abi = eat(p, 'C') ? g_strdup("C") : identifier(p);

		g_string_append_printf(p->out, "extern \"%s\" ", g_strdelimit(abi, "_", '-'));
	}
	put(p, "fn(");
	list(p, type, ", ");
	put(p, ")");
	if (!eat(p, 'u'))
		between(p, " -> ", type, "");
}

/* Associated types join the trait's own arguments: Fn<(u8,), Output = u8>. */
static void trait(struct parser *p)
{
	descend(p, type_path);
	while (eat(p, 'p')) {
		bool has_arguments = g_str_has_suffix(p->out->str, ">");

		g_string_truncate(p->out, p->out->len - has_arguments);
		put(p, has_arguments ? ", " : "<");
		put_identifier(p);
		between(p, " = ", type, ">");
	}
}

static void traits(struct parser *p)
{
	list(p, trait, " + ");
}

static void optional_lifetime(struct parser *p, const char *before, const char *after)
{
	uint64_t index = eat(p, 'L') ? number(p) : 0;

	if (!index)
		return;
	put(p, before);
	put_lifetime(p, index);
	put(p, after);
}

static const char *basic_type(char tag)
{
	static const char *const names['z' - 'a' + 1] = {
		"i8",	 "bool", "char", "f64", "str",	"f32",	NULL,  "u8", "isize",
		"usize", NULL,	 "i32",	 "u32", "i128", "u128", "_",   NULL, NULL,
		"i16",	 "u16",	 "()",	 "...", NULL,	"i64",	"u64", "!",
	};

	return tag >= 'a' && tag <= 'z' ? names[tag - 'a'] : NULL;
}

static void type(struct parser *p)
{
	char tag = next(p);

	switch (tag) {
	case 'A':
		between(p, "[", type, "; ");
		between(p, "", constant, "]");
		break;
	case 'S':
		between(p, "[", type, "]");
		break;
	case 'T':
		put(p, "(");
		put(p, list(p, type, ", ") == 1 ? ",)" : ")");
		break;
	case 'R':
	case 'Q':
		put(p, "&");
		optional_lifetime(p, "", " ");
		between(p, tag == 'Q' ? "mut " : "", type, "");
		break;
	case 'P':
	case 'O':
		between(p, tag == 'O' ? "*mut " : "*const ", type, "");
		break;
	case 'F':
		with_binder(p, signature);
		break;
	case 'D':
		put(p, "dyn ");
		with_binder(p, traits);
		optional_lifetime(p, " + ", "");
		break;
	case 'B':
		reference(p, type);
		break;
	default:
		if (basic_type(tag)) {
			put(p, basic_type(tag));
		} else if (!p->failed) {
			p->at--;
			descend(p, type_path);
		}
	}
}

/* Integers, booleans and characters: the kinds that stable Rust allows. */
static void scalar(struct parser *p, char tag)
{
	const char *sign = eat(p, 'n') ? "-" : "", *digits = p->at;
	size_t count = strspn(digits, "0123456789abcdef");
	uint64_t value = g_ascii_strtoull(digits, NULL, 16);

	p->at += count;
	p->failed |= !basic_type(tag) || !eat(p, '_');
	if (tag == 'b')
		put(p, value ? "true" : "false");
	else if (tag == 'c' && value <= '~' && g_ascii_isprint(value))
		g_string_append_printf(p->out, "'%c'", (int)value);
	else if (tag == 'c')
		g_string_append_printf(p->out, "'\\u{%" PRIx64 "}'", value);
	else if (count > 2 * sizeof(value))
		g_string_append_printf(p->out, "%s0x%.*s", sign, (int)count, digits);
	else
		g_string_append_printf(p->out, "%s%" PRIu64, sign, value);
}

static void constant(struct parser *p)
{
	if (eat(p, 'p'))
		put(p, "_");
	else if (eat(p, 'B'))
		reference(p, constant);
	else
		scalar(p, next(p));
}

const char *demangle_rust_v0(const char *name, GString *plain)
{
	struct parser parser = { .out = plain }, *p = &parser;

	if (!g_str_has_prefix(name, "_R"))
		return NULL;
	p->start = p->at = name + strlen("_R");
	descend(p, value_path);
	if (g_ascii_isupper(*p->at)) /* the crate that instantiated it */
		unprinted(p, value_path);
	return !p->failed && strchr(".$@", *p->at) ? p->at : NULL;
}
