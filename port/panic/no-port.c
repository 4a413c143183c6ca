// SPDX-License-Identifier: MIT
/*
 * For a program that only walks, and so defines no port. This is a member of its own in the
 * archive, which a linker takes only if it has found no other definition.
 */
#include <unspool/panic.h>

__attribute__((__weak__)) const struct unspool_port unspool_port;
