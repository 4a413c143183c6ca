/* SPDX-License-Identifier: MIT */
/*
 * The numbers of the ELF specification that the command uses, under their usual names. Windows and
 * macOS have no <elf.h>. A test may include that header first, and then its definitions are used.
 */
#ifndef TOOLS_IMAGE_ELF_FORMAT_H
#define TOOLS_IMAGE_ELF_FORMAT_H
#ifndef ELFMAG

#define ELFMAG	    "\177ELF"
#define SELFMAG	    4
#define EI_CLASS    4
#define EI_DATA	    5
#define EI_VERSION  6
#define EI_NIDENT   16
#define ELFCLASS32  1
#define ELFCLASS64  2
#define ELFDATA2LSB 1
#define EV_CURRENT  1

#define ET_REL	1
#define ET_EXEC 2
#define ET_DYN	3
#define ET_CORE 4

#define EM_386	   3
#define EM_MIPS	   8
#define EM_PPC	   20
#define EM_PPC64   21
#define EM_S390	   22
#define EM_ARM	   40
#define EM_X86_64  62
#define EM_AVR	   83
#define EM_XTENSA  94
#define EM_AARCH64 183
#define EM_RISCV   243

#define PN_XNUM 0xffff
#define PT_LOAD 1
#define PT_NOTE 4
#define PF_X	1
#define PF_W	2
#define PF_R	4

#define SHN_UNDEF     0
#define SHN_LORESERVE 0xff00
#define SHN_ABS	      0xfff1
#define SHN_XINDEX    0xffff

#define SHT_PROGBITS 1
#define SHT_SYMTAB   2
#define SHT_RELA     4
#define SHT_NOTE     7
#define SHT_NOBITS   8
#define SHT_REL	     9
#define SHT_DYNSYM   11
#define SHT_LOPROC   0x70000000

#define SHF_WRITE      0x1
#define SHF_ALLOC      0x2
#define SHF_EXECINSTR  0x4
#define SHF_TLS	       0x400
#define SHF_COMPRESSED 0x800

#define STB_LOCAL  0
#define STB_GLOBAL 1
#define STB_WEAK   2

#define STT_NOTYPE    0
#define STT_OBJECT    1
#define STT_FUNC      2
#define STT_SECTION   3
#define STT_FILE      4
#define STT_TLS	      6
#define STT_GNU_IFUNC 10

#define STV_DEFAULT 0
#define STV_HIDDEN  2

#define NT_PRSTATUS	1
#define NT_GNU_BUILD_ID 3

#endif
#endif
