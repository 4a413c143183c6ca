// SPDX-License-Identifier: MIT
/*
 * The portable core as one translation unit, which lets the compiler inline across its files and
 * keeps its inner names out of the user's. arch/<name>/core.c includes this, and is what to build.
 */
#define UNSPOOL_ONE_UNIT

#include "base/reader.c"
#include "base/regs.c"

#if CONFIG_UNSPOOL_DWARF
#include "source/dwarf/pointer.c"
#include "source/dwarf/usual.c"
#include "source/dwarf/record.c"
#include "source/dwarf/instruction.c"
#include "source/dwarf/program.c"
#include "source/dwarf/search.c"
#include "source/dwarf/index.c"
#include "source/dwarf/verify.c"
#endif
#if HAS_EHABI
#include "source/ehabi/ehabi.c"
#endif
#if CONFIG_UNSPOOL_PACKED
#include "source/packed/packed.c"
#endif
#include "source/source.c"

#include "code/follows.c"
#if CONFIG_UNSPOOL_CODE_CHECKS
#include "code/path.c"
#include "code/frame.c"
#include "code/review.c"
#include "code/untabled.c"
#endif

#include "walk/space.c"
#include "walk/gate.c"
#include "walk/expression.c"
#include "walk/check.c"
#include "walk/apply.c"
#include "walk/layout.c"
#include "walk/fallback.c"
#include "walk/step.c"
#include "walk/cursor.c"
#include "walk/hurry/warm.c"
#include "walk/hurry/runs.c"
#include "walk/hurry/hurry.c"
#include "walk/backtrace.c"

#include "report/text.c"
#include "report/registers.c"
#include "report/stop.c"
#if CONFIG_UNSPOOL_NAMES
#include "report/names.c"
#endif
#include "report/frame.c"
#include "report/fold.c"
#include "report/trace.c"
#if CONFIG_UNSPOOL_MARKUP
#include "report/markup.c"
#endif
#if CONFIG_UNSPOOL_RECORD
#include "report/record/record.c"
#endif
