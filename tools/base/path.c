// SPDX-License-Identifier: MIT
#include "path.h"

static bool is_slash(char c)
{
	return c == '/' || c == '\\';
}

bool path_is_absolute(const char *path)
{
	return is_slash(path[0]) ||
	       (g_ascii_isalpha(path[0]) && path[1] == ':' && is_slash(path[2]));
}

char *path_join(const char *folder, const char *path)
{
	if (!folder || !*folder || path_is_absolute(path))
		return g_strdup(path);
	if (is_slash(folder[strlen(folder) - 1]))
		return g_strconcat(folder, path, NULL);
	return g_strconcat(folder, strchr(folder, '\\') && !strchr(folder, '/') ? "\\" : "/", path,
			   NULL);
}

const char *path_below(const char *folder, const char *path)
{
	size_t n = 0;

	if (!folder || !*folder)
		return path;
	while (folder[n] && (folder[n] == path[n] || (is_slash(folder[n]) && is_slash(path[n]))))
		n++;
	return !folder[n] && is_slash(path[n]) ? path + n + 1 : path;
}

char *path_for_host(const char *path)
{
	return g_strdelimit(g_strdup(path), "\\", '/');
}

const char *path_tail(const char *path)
{
	const char *slash = strchr(path, '/');

	return slash ? slash + 1 : NULL;
}
