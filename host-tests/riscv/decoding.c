// SPDX-License-Identifier: MIT
/* The decoder against LLVM's assembler, which compresses whatever it can. Part of main.c. */

#define LOAD  (WORD == 8 ? "ld" : "lw")
#define STORE (WORD == 8 ? "sd" : "sw")

static GString *source;
static GArray *meanings;

__attribute__((format(printf, 2, 3))) static void means(struct rv_insn insn, const char *format,
							...)
{
	va_list arguments;

	va_start(arguments, format);
	g_string_append_vprintf(source, format, arguments);
	va_end(arguments);
	g_string_append_c(source, '\n');
	g_array_append_val(meanings, insn);
}

#define INSN(value, ...) ((struct rv_insn){ .imm = (value), .kind = __VA_ARGS__ })

/* Each bit of the immediate alone, and with all above it set. */
static void list_immediates(int n)
{
	unspool_addr imm = (unspool_addr)n;

	if (n >= -2048 && n < 2048) {
		means(INSN(imm, RV_ADD, .rd = 2, .rs1 = 2), "addi sp, sp, %d", n);
		means(INSN(imm, RV_ADD, .rd = 8, .rs1 = 2), "addi s0, sp, %d", n);
		means(INSN(imm, RV_ADD, .rd = 6), "li t1, %d", n);
		means(INSN(imm, RV_LOAD, .rd = 1, .rs1 = 2), "%s ra, %d(sp)", LOAD, n);
		means(INSN(imm, RV_STORE, .rs1 = 2, .rs2 = 27), "%s s11, %d(sp)", STORE, n);
		means(INSN(imm, RV_JUMP, .rd = 5, .rs1 = 6), "jalr t0, %d(t1)", n);
	}
	if (n >= -4096 && n < 4096 && !(n & 1)) {
		means(INSN(imm, RV_BRANCH), "beqz a0, %d", n);
		means(INSN(imm, RV_BRANCH), "bltu a0, t3, %d", n);
	}
	if (!(n & 1)) {
		means(INSN(imm, RV_JUMP), "j %d", n);
		means(INSN(imm, RV_JUMP, .rd = 1), "jal %d", n);
	}
	means(INSN(imm << 12, RV_ADD, .rd = 5), "lui t0, %d", n & 0xfffff);
}

static void list_others(void)
{
	means(INSN(0, RV_ADD, .rd = 2, .rs1 = 2, .rs2 = 5), "add sp, sp, t0");
	means(INSN(0, RV_ADD, .rd = 2, .rs2 = 8), "mv sp, s0");
	means(INSN(0, RV_SUB, .rd = 2, .rs1 = 2, .rs2 = 6), "sub sp, sp, t1");
	means(INSN(4, RV_SHIFT, .rd = 6, .rs1 = 6), "slli t1, t1, 4");
	means(INSN(4, RV_SHIFT, .rd = 6, .rs1 = 7), "slli t1, t2, 4");
	means(INSN(0, RV_JUMP, .rs1 = 1), "ret");
	means(INSN(0, RV_JUMP, .rd = 1, .rs1 = 15), "jalr a5");
	means(INSN(0, RV_OTHER, .rd = 9), "and s1, s1, a0");
	means(INSN(0, RV_OTHER, .rd = 9), "lh s1, 4(a0)");
	means(INSN(0, RV_OTHER, .rd = 2), "andi sp, sp, -64");
	means(INSN(0, RV_OTHER, .rd = 1), "mul ra, a0, a1");
	means(INSN(0, RV_OTHER, .rd = 5), "csrr t0, mepc");
	means(INSN(0, RV_OTHER, .rd = 1), "feq.d ra, f0, f1");
	means(INSN(0, RV_OTHER), "fadd.d f2, f0, f1");
	means(INSN(0, RV_OTHER), "fld f2, 8(sp)");
	means(INSN(0, RV_OTHER), "wfi");
	means(INSN(0, RV_UNKNOWN), "ebreak");
	means(INSN(0, RV_UNKNOWN), "unimp");
	means(INSN(0, RV_UNKNOWN), "ecall");
	means(INSN(0, RV_UNKNOWN), "sret");
}

static void assert_meaning(unspool_addr pc, const struct rv_insn *got, const struct rv_insn *wanted)
{
	bool relative = wanted->kind == RV_BRANCH || (wanted->kind == RV_JUMP && !wanted->rs1);

	assert_int_equal(got->kind, wanted->kind);
	assert_int_equal(got->rd, wanted->rd);
	if (wanted->kind == RV_OTHER || wanted->kind == RV_UNKNOWN)
		return;
	assert_int_equal(got->rs1, wanted->rs1);
	assert_int_equal(got->rs2, wanted->rs2);
	assert_int_equal(got->imm, (unspool_addr)(wanted->imm + (relative ? pc : 0)));
}

TEST(instructions_mean_what_the_assembler_was_told)
{
	g_autofree char *code = NULL;
	unspool_addr pc = TARGET_CODE;
	size_t size;

	source = g_string_new("");
	meanings = g_array_new(false, false, sizeof(struct rv_insn));
	for (int bit = 0; bit < 19; bit++) {
		list_immediates(1 << bit);
		list_immediates(-(1 << bit));
	}
	list_others();
	assert_true(g_file_set_contents(CASES ".s", source->str, -1, NULL));
	command_output(ASSEMBLE " -c %1$s.s -o %1$s.o && " OBJCOPY " -O binary %1$s.o %1$s.bin",
		       CASES);
	assert_true(g_file_get_contents(CASES ".bin", &code, &size, NULL));
	target_write(&t, TARGET_CODE, code, size);

	for (unsigned n = 0; n < meanings->len; n++) {
		struct rv_insn insn;

		rv_decode(&t.space, pc, &insn);
		assert_meaning(pc, &insn, &g_array_index(meanings, struct rv_insn, n));
		pc += insn.size;
	}
	assert_int_equal(pc, TARGET_CODE + size);
	g_string_free(source, true);
	g_array_free(meanings, true);
}
