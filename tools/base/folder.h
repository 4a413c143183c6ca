/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_BASE_FOLDER_H
#define TOOLS_BASE_FOLDER_H

#include "error.h"

/*
 * Calls @visitor for each file in @folder and those below it, and for each link that leads nowhere.
 * They come in order of name, unless there are very many in one folder.
 */
bool visit_folder(const char *folder, void (*visitor)(const char *path, void *context),
		  void *context, GError **error);

#endif
