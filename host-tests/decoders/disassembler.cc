// SPDX-License-Identifier: MIT
/* LLVM's C interface gives only text, so this uses its classes. */
#include <llvm-c/Target.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>

#include "disassembler.h"

using namespace llvm;

/* These last until the program ends. */
struct disassembler {
	const Target *target;
	MCRegisterInfo *registers;
	MCSubtargetInfo *subtarget;
	MCInstrInfo *instructions;
	MCContext *context;
	MCDisassembler *decoder;
	MCInstrAnalysis *analysis;
	MCInstPrinter *printer;
	std::vector<uint32_t> numbers; /* for each register, the general ones that it overlaps */
	MCInst last;
	std::string text;
};

namespace
{

bool is_general(const MCRegisterInfo *registers, MCRegister reg)
{
	const StringRef name = registers->getName(reg);

	/* AArch64's zero register has the DWARF number of SP. */
	return !name.ends_with("ZR") && (uint64_t)registers->getDwarfRegNum(reg, false) < 32;
}

uint32_t written_by(const disassembler *d, const MCInstrDesc &about)
{
	uint32_t written = 0;

	for (unsigned n = 0; n < d->last.getNumOperands(); n++) {
		const MCOperand &operand = d->last.getOperand(n);
		const bool is_listed =
			about.variadicOpsAreDefs() && n + 1 >= about.getNumOperands();

		if (operand.isReg() && (n < about.getNumDefs() || is_listed))
			written |= d->numbers[operand.getReg()];
	}
	for (const MCPhysReg reg : about.implicit_defs())
		written |= d->numbers[reg];
	return written;
}

} // namespace

struct disassembler *disassembler_open(const char *triple, const char *features)
{
	auto *d = new disassembler;
	std::string error;

	LLVMInitializeAllTargetInfos();
	LLVMInitializeAllTargetMCs();
	LLVMInitializeAllDisassemblers();
	d->target = TargetRegistry::lookupTarget(triple, error);
	d->registers = d->target->createMCRegInfo(triple);
	d->subtarget = d->target->createMCSubtargetInfo(triple, "", features);
	d->instructions = d->target->createMCInstrInfo();

	const MCAsmInfo *syntax = d->target->createMCAsmInfo(*d->registers, triple, {});

	d->context = new MCContext(Triple(triple), syntax, d->registers, d->subtarget);
	d->decoder = d->target->createMCDisassembler(*d->subtarget, *d->context);
	d->analysis = d->target->createMCInstrAnalysis(d->instructions);
	d->printer = d->target->createMCInstPrinter(Triple(triple), 0, *syntax, *d->instructions,
						    *d->registers);
	d->numbers.resize(d->registers->getNumRegs());
	for (unsigned reg = 1; reg < d->numbers.size(); reg++) {
		for (const MCRegister part : d->registers->subregs_inclusive(reg))
			if (is_general(d->registers, part))
				d->numbers[reg] |= 1U << d->registers->getDwarfRegNum(part, false);
		for (const MCRegister whole : d->registers->superregs(reg))
			if (is_general(d->registers, whole) && !d->numbers[reg])
				d->numbers[reg] = 1U << d->registers->getDwarfRegNum(whole, false);
	}
	return d;
}

bool disassemble(struct disassembler *d, const uint8_t *bytes, size_t size, uint64_t address,
		 struct disassembly *found)
{
	uint64_t length = 0;
	MCDisassembler::DecodeStatus status;

	d->last = MCInst();
	status = d->decoder->getInstruction(d->last, length, { bytes, size }, address, nulls());
	if (status == MCDisassembler::Fail)
		return false;
	found->name = d->instructions->getName(d->last.getOpcode()).data();

	/* The Thumb decoder would take the next few instructions to be in the block. */
	const StringRef name = found->name;

	if (name == "t2IT" || name.starts_with("MVE_VPT") || name == "MVE_VPST") {
		delete d->decoder;
		d->decoder = d->target->createMCDisassembler(*d->subtarget, *d->context);
	}

	const MCInstrDesc &about = d->instructions->get(d->last.getOpcode());

	found->length = length;
	found->written = written_by(d, about);
	found->is_call = d->analysis->isCall(d->last);
	found->is_conditional = d->analysis->isConditionalBranch(d->last);
	found->transfers =
		found->is_call || d->analysis->isBranch(d->last) || d->analysis->isReturn(d->last);
	found->has_target = found->transfers &&
			    d->analysis->evaluateBranch(d->last, address, length, found->target);
	return status == MCDisassembler::Success;
}

const char *disassembly_text(struct disassembler *d)
{
	raw_string_ostream stream(d->text);

	d->text.clear();
	d->printer->printInst(&d->last, 0, "", *d->subtarget, stream);
	return d->text.c_str();
}
