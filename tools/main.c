// SPDX-License-Identifier: MIT
/* The unspool command: chooses a verb, and parses its options. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "base/verb.h"
#include "target/target.h"

#ifdef G_OS_WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

static const struct verb *const verbs[] = { &link_verb, &pack_verb, &check_verb, &cfi_verb,
					    &decode_verb };

static void print_help(FILE *to)
{
	fputs("Usage: unspool VERB [OPTION...] FILE...\n\n"
	      "Makes unwind tables for kernels and firmware, and reads their crashes.\n\n",
	      to);
	for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
		fprintf(to, "  %-8s %s\n", verbs[i]->name, verbs[i]->summary);
	fputs("\nExamples:\n"
	      "  unspool pack --embed firmware.elf\n"
	      "  unspool check kernel.elf\n"
	      "  unspool cfi kernel.elf irq_entry\n"
	      "  unspool decode -e firmware.elf serial.log\n\n"
	      "See also: unspool VERB --help, unspool --version, man unspool\n",
	      to);
}

static void print_version(void)
{
	g_autofree char *names = target_names();

	printf("unspool %s\narchitectures: %s\n", targets[0]->version, names);
}

static enum status run_verb(const struct verb *verb, char **words, GError **error)
{
	g_auto(GStrv) left = g_strdupv(words);
	g_autoptr(GOptionContext) parser = g_option_context_new(verb->operands);
	g_autofree char *name = g_strconcat("unspool ", verb->name, NULL);
	gboolean json = false;
	const GOptionEntry common[] = {
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON in place of text", NULL },
		G_OPTION_ENTRY_NULL,
	};
	struct invocation invocation;
	char **operands;

	g_set_prgname(name);
	g_option_context_set_summary(parser, verb->summary);
	g_option_context_set_description(parser, verb->details);
	if (verb->options)
		g_option_context_add_main_entries(parser, verb->options, NULL);
	g_option_context_add_main_entries(parser, common, NULL);
	if (!g_option_context_parse_strv(parser, &left, error))
		return STATUS_ERROR;

	/* GLib leaves the separator in place if an operand after it starts with a dash. */
	operands = left + 1 + !g_strcmp0(left[1], "--");
	invocation = (struct invocation){ operands, g_strv_length(operands), json };
	if (invocation.count < verb->min_operands || invocation.count > verb->max_operands) {
		fail(error, "usage: %s [OPTION...] %s", name, verb->operands);
		return STATUS_ERROR;
	}
	return verb->run(&invocation, error);
}

static enum status dispatch(char **argv, GError **error)
{
	if (!argv[0] || !argv[1]) {
		print_help(stderr);
		return STATUS_ERROR;
	}
	if (g_strv_contains((const char *[]){ "--help", "-h", "help", NULL }, argv[1])) {
		print_help(stdout);
		return STATUS_OK;
	}
	if (g_str_equal(argv[1], "--version")) {
		print_version();
		return STATUS_OK;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
		if (g_str_equal(argv[1], verbs[i]->name))
			return run_verb(verbs[i], argv + 1, error);
	fail(error, "there is no verb \"%s\"; see unspool --help", argv[1]);
	return STATUS_ERROR;
}

#ifdef G_OS_WIN32

static UINT code_page_before;

static void restore_console(void)
{
	fflush(stdout);
	SetConsoleOutputCP(code_page_before);
}

/* Makes Windows like the other hosts: bytes pass unchanged, and all text is UTF-8. */
static char **set_up_host(char **argv G_GNUC_UNUSED)
{
	_setmode(fileno(stdin), _O_BINARY);
	_setmode(fileno(stdout), _O_BINARY);
	_setmode(fileno(stderr), _O_BINARY);
	code_page_before = GetConsoleOutputCP();
	if (SetConsoleOutputCP(CP_UTF8))
		atexit(restore_console);
	return g_win32_get_command_line();
}

#else

static char **set_up_host(char **argv)
{
	setlocale(LC_CTYPE, "");
	return g_strdupv(argv);
}

#endif

int main(int argc G_GNUC_UNUSED, char **argv)
{
	g_auto(GStrv) words = set_up_host(argv);
	g_autoptr(GError) error = NULL;
	enum status status = dispatch(words, &error);

	if (error)
		complain("%s", error->message);
	if (fflush(stdout) || ferror(stdout)) {
		complain("cannot write the output: %s", g_strerror(errno));
		return STATUS_ERROR;
	}
	return (int)status;
}
