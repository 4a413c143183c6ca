// SPDX-License-Identifier: MIT
#include "spaces.h"

#include "image/elf.h"

static const struct quirk thumb_quirks[] = {
	/* Coprocessors, and the hints that foretell a branch, which no processor has. */
	{ MAY_BE_UNKNOWN, "t2(CDP|LDC|STC|MCR|MRC|MRRC|BF[Lir]).*" },
	{ WRITES_MORE,
	  "tLDMIA|VSTR_P0_p.*|VLDR_P0_p.*|t2CLRM" }, /* LLVM leaves out a write-back or a list */
	{ WRITES_LESS, "tMOVr" },		     /* to itself */
	{ NOT_WITH_PC, "t2(STR|STM|LDM|LDRD|LDRS?[BH]_P|SEL).*|V(LDM|STM|MOVR[RS]).*|"
		       "F(LDM|STM)X.*|MVE_VMOV_rr_q" },
	{ WRITES_MORE, "t2MSR_M" }, /* it may change stacks */
	{ WRITES_MORE, "t2MOVr" },  /* "movs sp, sp" lies among the long shifts */
	{ OTHER_FLOW, "t2LE" },	    /* it always branches */
	{ 0 },
};

static const struct quirk armv7_a_quirks[] = {
	{ NOT_WITH_PC, ".*" },
	/* LLVM leaves out a write-back, a list, the link, or the registers of another mode. */
	{ WRITES_MORE, "(t2)?(LDC|STC|SRS|CPS|MSR).*|V(LD|ST)[12].*wb_.*|sysLDM.*|BLXi" },
	{ WRITES_LESS, "sysLDM.*_UPD" },	    /* unpredictable */
	{ OTHER_FLOW, "(t2)?RFE.*|sysLDM.*|BLXi" }, /* the last has the Thumb bit in its target */
	{ OTHER_OFFSET, "MOVTi16" },
	{ 0 },
};

static const struct quirk a64_quirks[] = {
	/* 128-bit and 64-byte accesses, and the newest ordered ones. */
	{ MAY_BE_UNKNOWN, "MRRS|MSRR|SYSP.*|RCW.*|(LD(CLR|SET)|SWP)P.*|(LD|ST)64B.*|GCSST.*|DRPS|"
			  "STILP.*|LDIAPP.*|LDAPR[WX]post|STLR[WX]pre|LDAP1|STL1" },
	{ WRITES_MORE, "MSRpstateImm4" },	    /* it may change stacks */
	{ WRITES_LESS, "PAC[IDN].*|AUT.*|XPAC.*" }, /* a signature counts as no change */
	{ WRITES_MORE, "SYSLxt|(MOPS)?SET[GEMP].*|CPY[FEMP].*" }, /* or with register 31 */
	{ 0 },
};

static const struct quirk riscv_quirks[] = {
	{ MAY_BE_UNKNOWN, "C_SLLI.*|DRET" }, /* LLVM takes a shift of 32 or more on RV32 */
	{ WRITES_LESS, "C_LUI" },	     /* and the reserved form with zero */
	{ WRITES_MORE, "CM_POP.*|AMOCAS_(D_RV32|Q).*" }, /* it leaves out lists and pairs */
	{ OTHER_FLOW | WRITES_MORE, "CM_JT|CM_JALT" },
	{ 0 },
};

static const struct quirk x86_quirks[] = {
	{ NOT_AN_INSTRUCTION, ".*_PREFIX|CALLpcrel16" }, /* no flat code has a 16-bit call */
	{ OTHER_LENGTH, "(JCC|JMP)_2" },		 /* Intel and AMD differ */
	/* These write rbx or an operand, and share an opcode with many that do not. */
	{ LIBRARY_DIFFERS, "SMSW.*|ENCL.|PCONFIG" },
	{ 0 },
};

#define THUMB(title, fixed, free)                                                              \
	{ .name = (title),                                                                     \
	  .triple = "thumbv8.1m.main",                                                         \
	  .machine = EM_ARM,                                                                   \
	  .address_size = 4,                                                                   \
	  .features = "+mve.fp,+fp64,+fp-armv8d16,+fullfp16,+pacbti,+lob,+dsp,+8msecext,+ras", \
	  .fixed_bits = (fixed),                                                               \
	  .free_bits = (free),                                                                 \
	  .pc_mask = 1 << 15,                                                                  \
	  .quirks = thumb_quirks }

#define ARMV7_A(title, set, name_of_set, fixed, free)               \
	{ .name = (title),                                          \
	  .triple = name_of_set "v7a",                              \
	  .machine = EM_ARM | 'A' << 16,                            \
	  .address_size = 4,                                        \
	  .features = "+neon,+vfp4,+mp,+trustzone,+virtualization", \
	  .variant = (set),                                         \
	  .fixed_bits = (fixed),                                    \
	  .free_bits = (free),                                      \
	  .pc_mask = 1 << 15,                                       \
	  .has_false_calls = true,                                  \
	  .quirks = armv7_a_quirks }

#define A64(title, fixed, free)  \
	{ .name = (title),       \
	  .triple = "aarch64",   \
	  .features = "+all",    \
	  .machine = EM_AARCH64, \
	  .address_size = 8,     \
	  .fixed_bits = (fixed), \
	  .free_bits = (free),   \
	  .quirks = a64_quirks }

#define RISCV_COMMON                                                                               \
	"+m,+a,+f,+d,+v,+h,+zfh,+zfa,+zba,+zbb,+zbc,+zbs,+zk,+zks,+zicond,+zicbom,+zicboz,+zawrs," \
	"+zabha,+experimental-zacas,+zimop,+zcmop,+zca,+zcb,+svinval,+zvbb,+zvkg,+zvkned,+experimental-zicfiss"

#define RISCV(title, bits, more, which, fixed, free) \
	{ .name = (title),                           \
	  .triple = "riscv" #bits,                   \
	  .features = RISCV_COMMON more,             \
	  .machine = EM_RISCV,                       \
	  .address_size = (bits) / 8,                \
	  .variant = (which),                        \
	  .fixed_bits = (fixed),                     \
	  .free_bits = (free),                       \
	  .zero_mask = 1,                            \
	  .has_false_calls = !(which),               \
	  .quirks = riscv_quirks }

#define I386(title, fixed, free)     \
	{ .name = (title),           \
	  .triple = "i686",          \
	  .features = "",            \
	  .machine = EM_386,         \
	  .address_size = 4,         \
	  .fixed_bits = (fixed),     \
	  .free_bits = (free),       \
	  .has_false_calls = true,   \
	  .library_registers = 0xf8, \
	  .quirks = x86_quirks }

#define X86_64(title, fixed, free)     \
	{ .name = (title),             \
	  .triple = "x86_64",          \
	  .features = "",              \
	  .machine = EM_X86_64,        \
	  .address_size = 8,           \
	  .fixed_bits = (fixed),       \
	  .free_bits = (free),         \
	  .has_false_calls = true,     \
	  .library_registers = 0xf0c8, \
	  .quirks = x86_quirks }

/* A sample would seldom meet the rare kinds of instruction, so those have spaces of their own. */
const struct space spaces[] = {
	THUMB("thumb, 16 bits", 0, 0xffff),
	THUMB("thumb, 32 bits", 0xe000, 0xffff1fff),
	THUMB("thumb, loops and control", 0x8000f000, 0x7fff07ff),
	THUMB("thumb, floating point and MVE", 0x0800ec00, 0xf7ff13ff),
	THUMB("thumb, long shifts and selections", 0x0000ea50, 0xffff000f),
	THUMB("thumb, calls that look like loops", 0xc000f000, 0x3fff000f),
	ARMV7_A("a32", 1, "arm", 0xe0000000, 0x1fffffff),
	ARMV7_A("thumb of Armv7-A", 0, "thumb", 0xe000, 0xffff1fff),
	A64("a64", 0, 0xffffffff),
	A64("a64, with SP", 0x3ff, 0xfffffc00),
	A64("a64, with x30 and SP", 0x3fe, 0xfffffc00),
	A64("a64, branches and system", 0xd4000000, 0x03ffffff),
	A64("a64, signing", 0xdac10000, 0xffff),
	RISCV("rv32, 16 bits", 32, ",+c", 0, 0, 0xffff),
	RISCV("rv64, 16 bits", 64, ",+c", 0, 0, 0xffff),
	RISCV("rv32, Zcmp", 32, ",+zcmp,+zcmt", 1, 0xa002, 0x1ffc),
	RISCV("rv64, Zcmp", 64, ",+zcmp,+zcmt", 1, 0xa002, 0x1ffc),
	RISCV("rv32, 32 bits", 32, "", 0, 3, 0xfffffffc),
	RISCV("rv64, 32 bits", 64, "", 0, 3, 0xfffffffc),
	RISCV("rv64, system", 64, "", 0, 0x73, 0xfff07000),
	X86_64("x86_64", 0, 0xffffffff),
	X86_64("x86_64, with REX", 0x40, 0xffffff0f),
	X86_64("x86_64, two-byte opcodes", 0x0f, 0xffffff00),
	X86_64("x86_64, two-byte opcodes with REX", 0x0f40, 0xffff000f),
	X86_64("x86_64, with a size prefix", 0x66, 0xffffff00),
	I386("i386", 0, 0xffffffff),
	I386("i386, two-byte opcodes", 0x0f, 0xffffff00),
	I386("i386, with a size prefix", 0x66, 0xffffff00),
	{ 0 },
};
