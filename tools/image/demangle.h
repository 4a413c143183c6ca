/* SPDX-License-Identifier: MIT */
/* The two manglings of Rust, for symbol_demangle(). */
#ifndef TOOLS_IMAGE_DEMANGLE_H
#define TOOLS_IMAGE_DEMANGLE_H

#include <glib.h>

/* Each appends the plain name and returns what follows the mangled one, or NULL if it is none. */
const char *demangle_rust_legacy(const char *name, GString *plain);
const char *demangle_rust_v0(const char *name, GString *plain);

#endif
