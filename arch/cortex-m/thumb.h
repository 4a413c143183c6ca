/* SPDX-License-Identifier: MIT */
/* Thumb encodings, each a mask and a value. A wide one has its first halfword in the high bits. */
#ifndef UNSPOOL_CORTEX_M_THUMB_H
#define UNSPOOL_CORTEX_M_THUMB_H

#include "../../core/base/base.h"

#define IS(op, encoding)	   thumb_matches(op, encoding)
#define BITS(op, lowest, how_many) ((unsigned)(op) >> (lowest) & ((1U << (how_many)) - 1))

UNSPOOL_INLINE bool thumb_matches(uint32_t op, uint32_t mask, uint32_t value)
{
	return (op & mask) == value;
}

INLINE unspool_addr signed_by(bool positive, unspool_addr magnitude)
{
	return positive ? magnitude : -magnitude;
}

#define T_POP_CODE	 0xbc00U
#define T_STR_R0_SP_CODE 0x9000U
#define T_UDF_CODE	 0xde00U
#define T_UNREADABLE	 0xb800U /* no instruction has this code */
#define T_FIRST_WIDE	 0xe800U

#define T_LSLS		 0xf800, 0x0000
#define T_ADD_SUB_3	 0xfc00, 0x1c00
#define T_MOVS		 0xf800, 0x2000
#define T_CMP_8		 0xf800, 0x2800
#define T_ADD_SUB_8	 0xf000, 0x3000
#define T_NEGS		 0xffc0, 0x4240
#define T_HIGH_REGISTERS 0xfc00, 0x4400
#define T_CMP_HIGH	 0xff00, 0x4500
#define T_MOV_HIGH	 0xff00, 0x4600
#define T_BX		 0xff83, 0x4700 /* and bxns */
#define T_BLX		 0xff83, 0x4780 /* and blxns */
#define T_LDR_LITERAL	 0xf800, 0x4800
#define T_SP_SLOT	 0xf000, 0x9000
#define T_ADR		 0xf800, 0xa000
#define T_ADD_TO_SP	 0xf800, 0xa800
#define T_MISCELLANEOUS	 0xf000, 0xb000
#define T_ADJUST_SP	 0xff00, 0xb000
#define T_CBZ		 0xf500, 0xb100
#define T_EXTEND_REVERSE 0xf700, 0xb200
#define T_PUSH		 0xfe00, 0xb400
#define T_POP		 0xfe00, T_POP_CODE
#define T_BKPT		 0xff00, 0xbe00
#define T_IT		 0xff00, 0xbf00
#define T_LDM_STM	 0xf000, 0xc000
#define T_B_IF		 0xf000, 0xd000
#define T_UDF_SVC	 0xfe00, T_UDF_CODE
#define T_B		 0xf800, 0xe000

#define W_MULTIPLE	     0xfe400000, 0xe8000000
#define W_POP		     0xffff0000, 0xe8bd0000
#define W_PUSH		     0xffff0000, 0xe92d0000
#define W_DUAL		     0xfe400000, 0xe8400000 /* and the exclusives, which do not index */
#define W_TABLE_BRANCH	     0xfff0ffe0, 0xe8d0f000
#define W_SHIFTED_REGISTER   0xfe000000, 0xea000000
#define W_COPROCESSOR_MEMORY 0xee000000, 0xec000000
#define W_COPROCESSOR	     0xec000000, 0xec000000
#define W_MRRC		     0xeff00000, 0xec500000
#define W_MRC		     0xef100010, 0xee100010
#define W_IMMEDIATE	     0xf8008000, 0xf0000000
#define W_BIC		     0xfbe08000, 0xf0200000
#define W_ADD		     0xfbe08000, 0xf1000000
#define W_SUB		     0xfbe08000, 0xf1a00000
#define W_ADDW		     0xfbf08000, 0xf2000000
#define W_SUBW		     0xfbf08000, 0xf2a00000
#define W_CONTROL	     0xf8008000, 0xf0008000
#define W_B		     0xf800d000, 0xf0009000
#define W_BL		     0xf800d000, 0xf000d000
#define W_MSR		     0xffe0d000, 0xf3808000
#define W_MRS		     0xffe0d000, 0xf3e08000
#define W_UDF		     0xfff0f000, 0xf7f0a000
#define W_LOW_OVERHEAD	     0xf800d000, 0xf000c000 /* the loops of Armv8.1-M */
#define W_LOOP_FOREVER	     0xfffff001, 0xf02fc001
#define W_SINGLE	     0xfe000000, 0xf8000000
#define W_SINGLE_INDEXED     0xfe800800, 0xf8000800
#define W_WORD		     0xff600000, 0xf8400000

#define CONDITION_ALWAYS 14
#define SYSM_MSP	 8
#define SYSM_CONTROL	 20

#endif
