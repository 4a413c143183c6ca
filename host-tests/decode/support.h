/* SPDX-License-Identifier: MIT */
#ifndef DECODE_SUPPORT_H
#define DECODE_SUPPORT_H

#include <glib.h>

#include "support/command.h"
#include "support/test.h"

#define PROGRAMS  "build/tests/decode/"
#define SCRATCH	  "build/tests/decode/scratch/"
#define SNAPSHOTS "host-tests/decode/snapshots/"

#define DECODE	    TOOL " decode "
#define FAST_DECODE FAST_TOOL " decode " /* no sanitizers, for tests that run it often */
#define FIRST	    "-e " PROGRAMS "first "

/* Runs a build of program.c, and leaves NAME.bin, NAME.log, NAME.report and NAME.block. */
void crash_program(const char *build, const char *bug, const char *name);

/* "program.c:N", for the line with the comment "line: @mark". */
const char *marked_line(const char *mark);

/* Decodes with --json, and returns what jq makes of that. */
const char *query(const char *arguments, const char *filter);

/* It fails with this @status, and says @why. Returns its standard output. */
const char *assert_complains(const char *arguments, int status, const char *why);

/* Each passes a file in SCRATCH through a shell filter, and decodes what that leaves. */
void assert_same_result(const char *sample, const char *filter, const char *clean);
void assert_damage_named(const char *sample, const char *filter, const char *why);

#endif
