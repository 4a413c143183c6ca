// SPDX-License-Identifier: MIT
/*
 * The portable core as one translation unit, which lets the compiler inline across its files and
 * keeps its inner names out of the user's. arch/<name>/core.c includes this, and is what to build.
 */
#define UNSPOOL_ONE_UNIT

#include "base/reader.c"
#include "base/regs.c"

#if HAS_DWARF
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
#if HAS_PACKED
#include "source/packed/packed.c"
#endif
#include "source/source.c"

#include "space/space.c"
#include "space/gate.c"

#include "code/call.c"
#if HAS_CODE_CHECKS
#include "code/path.c"
#include "code/frame.c"
#include "code/review.c"
#include "code/untabled.c"
#endif

#include "walk/expression.c"
#include "walk/check.c"
#include "walk/apply.c"
#include "walk/layout.c"
#include "walk/fallback.c"
#include "walk/step.c"
#include "walk/scan.c"
#include "walk/cursor.c"
#include "walk/diagnose.c"

#include "fast/cache.c"
#if HAS_FAST_WALK
#include "fast/prefetch.c"
#include "fast/loops.c"
#include "fast/walk.c"
#include "fast/backtrace.c"
#endif

#include "report/text.c"
#include "report/registers.c"
#include "report/stop.c"
#include "report/names.c"
#include "report/frame.c"
#include "report/trace.c"
#include "report/listing.c"
#include "report/markup.c"
#include "report/task.c"

#if HAS_DEPOT
#include "depot/depot.c"
#include "depot/print.c"
#endif

#include "record/store.c"
#include "record/items.c"
#include "record/frames.c"
#include "record/stacks.c"
#include "record/context.c"
#include "record/save.c"
#include "record/parse.c"
#include "record/print.c"
#include "record/export.c"
