// SPDX-License-Identifier: MIT
/* Each construct in code/, on each architecture that has it. */
#include "machine.h"

#define ARGUMENTS 4

static const char *const all[] = { "thumb", "riscv32", "riscv64", "aarch64", "x86_64", NULL };

#define ONLY(...) ((const char *const[]){ __VA_ARGS__, NULL })

static char *faults_in(const struct subject *code, GArray *rows, const char *function,
		       enum entry entry)
{
	GString *faults = g_string_new("");

	for (unsigned argument = 0; argument < ARGUMENTS; argument++)
		assert_true(step_through(code, rows, function, entry, argument, faults) > 0);
	return g_string_free(faults, false);
}

static void assert_entry_unwinds(const char *name, const char *function, enum entry entry)
{
	const struct subject *code = subject(name);
	g_autofree char *faults = faults_in(code, code->analysis->rows, function, entry);

	if (*faults)
		fail_msg("%s does not unwind at:\n%s", name, faults);
}

static void assert_unwinds(const char *const *names, const char *function)
{
	for (; *names; names++)
		assert_entry_unwinds(*names, function, BY_CALL);
}

static const struct unwind_rule *rule_at(const char *name, const char *label)
{
	return rule_in(subject(name)->analysis->rows, address_of(subject(name), label));
}

TEST(data_in_code_is_not_run)
{
	assert_unwinds(all, "data_in_code");
}

TEST(jump_tables_are_read)
{
	assert_unwinds(all, "jump_tables");
}

TEST(thumb1_case_helpers_are_followed_to_their_cases)
{
	assert_unwinds(ONLY("thumb"), "case_helpers");
}

TEST(targets_of_a_computed_goto_are_proved_by_their_returns)
{
	assert_unwinds(all, "computed_goto");
}

TEST(a_nop_that_runs_is_not_taken_for_padding)
{
	assert_unwinds(ONLY("aarch64"), "case_that_begins_with_a_nop");
}

TEST(it_blocks_may_call_and_return)
{
	assert_unwinds(ONLY("thumb"), "it_blocks");
}

TEST(an_sp_that_depends_on_a_condition_is_known_again_after_the_it_block)
{
	assert_int_equal(rule_at("thumb", "after_the_it_block")->cfa_offset, 16);
}

TEST(registers_are_followed_through_other_registers)
{
	assert_unwinds(ONLY("thumb"), "high_registers");
}

TEST(a_tail_call_proves_its_callee)
{
	assert_unwinds(all, "tail_calls");
}

TEST(a_noreturn_call_does_not_fall_into_the_next_block)
{
	assert_unwinds(all, "noreturn_calls");
}

TEST(a_cold_part_has_the_frame_of_its_parent)
{
	assert_unwinds(all, "cold_parts");
}

TEST(outlined_code_works_on_its_callers_frame)
{
	assert_unwinds(all, "outlined_code");
}

TEST(a_call_within_a_function_is_a_jump)
{
	assert_unwinds(ONLY("thumb"), "far_jump_by_call");
	assert_unwinds(ONLY("x86_64"), "retpolines");
}

TEST(a_subroutine_within_a_function_has_a_frame_of_its_own)
{
	assert_unwinds(ONLY("x86_64"), "subroutines");
	assert_int_equal(rule_at("x86_64", "local_subroutine")->cfa_offset, 8);
}

TEST(veneers_get_rules)
{
	assert_unwinds(ONLY("thumb", "aarch64"), "veneers");
}

TEST(save_and_restore_routines_build_their_callers_frames)
{
	assert_unwinds(ONLY("riscv32", "riscv64"), "saves_12");
}

TEST(a_callee_keeps_the_temporary_that_holds_its_callers_return_address)
{
	assert_unwinds(ONLY("riscv32", "riscv64"), "link_in_a_temporary");
}

TEST(frames_may_vary_in_size)
{
	assert_unwinds(all, "variable_frames");
	assert_unwinds(ONLY("x86_64"), "realigned_frame");
	assert_unwinds(ONLY("x86_64"), "probed_frame");
}

TEST(registers_may_be_saved_in_the_red_zone)
{
	assert_unwinds(ONLY("x86_64"), "red_zone");
}

TEST(nasm_stubs_that_end_in_iretq_get_trap_rules)
{
	assert_entry_unwinds("x86_64", "stub_without_code", BY_TRAP);
	assert_entry_unwinds("x86_64", "stub_with_code", BY_TRAP_WITH_CODE);
	assert_entry_unwinds("x86_64", "stub_that_drops_its_code", BY_TRAP_WITH_CODE);
	assert_true(rule_at("x86_64", "stub_common")->trap);
}

TEST(stubs_that_end_in_mret_or_eret_get_trap_rules)
{
	for (const char *const *name = ONLY("riscv32", "riscv64", "aarch64"); *name; name++) {
		assert_entry_unwinds(*name, "stub_that_saves_the_pc", BY_TRAP);
		assert_entry_unwinds(*name, "stub_that_leaves_the_pc", BY_TRAP);
	}
}

TEST(a_pc_that_is_not_saved_is_in_the_system_register_that_the_stub_returns_through)
{
	const struct target *target = subject("riscv64")->image->target;
	g_autofree char *text = rule_text(target, rule_at("riscv64", "stub_that_leaves_the_pc"));

	assert_string_equal(text, "cfa=sp+0 pc=mepc return=pc trap");
}

TEST(a_stub_may_resume_the_frame_that_its_handler_returns)
{
	assert_entry_unwinds("x86_64", "stub_that_resumes_another_frame", BY_TRAP);
}

TEST(a_stub_that_hides_sp_is_described_by_what_it_restores)
{
	for (const char *const *name = ONLY("riscv32", "riscv64"); *name; name++) {
		assert_non_null(rule_at(*name, "hidden_call"));
		assert_entry_unwinds(*name, "hidden_stub", BY_TRAP);
	}
}

TEST(outlined_code_may_build_and_take_down_its_callers_frame)
{
	assert_unwinds(ONLY("riscv32", "riscv64", "aarch64"), "outlined_frame");
}

TEST(a_landing_pad_is_not_given_the_frame_of_the_call_before_it)
{
	const struct subject *code = subject("aarch64");

	assert_unwinds(ONLY("aarch64"), "landing_pad");
	assert_int_equal(rule_at("aarch64", "the_pad")->columns[19].kind, PLACE_DEFAULT);
	assert_null(ranges_find(code->analysis->findings, address_of(code, "the_pad")));
}

TEST(outlined_code_that_only_a_computed_goto_leads_to_returns_by_its_own_link)
{
	assert_unwinds(ONLY("riscv32", "riscv64"), "goto_to_outlined_code");
}

TEST(what_the_target_of_a_computed_goto_changes_is_changed_where_it_joins)
{
	assert_unwinds(ONLY("thumb"), "goto_that_calls");
}

TEST(a_register_may_be_saved_through_a_pointer)
{
	assert_int_equal(rule_at("thumb", "while_a_register_is_elsewhere")->columns[4].kind,
			 PLACE_UNDEFINED);
	assert_int_equal(rule_at("thumb", "after_it_is_back")->columns[4].kind, PLACE_DEFAULT);
}

TEST(a_path_into_the_middle_of_an_instruction_overrides_nothing)
{
	const struct subject *code = subject("x86_64");
	uint64_t start = address_of(code, "entered_midway");

	for (uint64_t address = start; address < start + 6; address++)
		assert_ptr_equal(rule_in(code->analysis->rows, address),
				 rule_in(code->cfi->rows, address));
}

TEST(an_index_outside_its_table_overrides_nothing)
{
	const struct subject *code = subject("x86_64");
	uint64_t address = address_of(code, "owns_a_case") + 1;

	assert_ptr_equal(rule_in(code->analysis->rows, address), rule_in(code->cfi->rows, address));
}

TEST(code_that_runs_with_two_frames_gives_a_guess)
{
	assert_true(rule_is_guess(rule_at("x86_64", "shared_thunk")));
}

TEST(a_handler_in_a_vector_table_is_called_by_the_hardware)
{
	assert_non_null(rule_at("thumb", "default_handler"));
}

TEST(a_return_address_that_was_dropped_is_lost_and_does_not_end_the_stack)
{
	const struct unwind_rule *rule = rule_at("thumb", "with_no_return_address");

	assert_int_equal(rule->columns[rule->return_column].kind, PLACE_LOST);
}

TEST(a_context_switch_has_rules_until_it_switches)
{
	for (const char *const *name = all; *name; name++)
		assert_non_null(rule_at(*name, "context_switch"));
}

TEST(what_cannot_be_proved_gets_no_rule_but_a_guess)
{
	for (const char *const *name = all; *name; name++) {
		const struct subject *code = subject(*name);
		unsigned count = 0;

		for_each_in(struct symbol, label, code->image->symbols) {
			const struct unwind_rule *rule;

			if (!g_str_has_prefix(label->name, "unproven_"))
				continue;
			rule = rule_in(code->analysis->rows, label->start);
			if (rule && !rule_is_guess(rule))
				fail_msg("%s has a rule at %s", *name, label->name);
			count++;
		}
		assert_in_range(count, 3, 9);
	}
}

TEST(false_cfi_fails_until_it_is_repaired)
{
	for (const char *const *name = all; *name; name++) {
		const struct subject *code = subject(*name);
		g_autofree char *faults =
			faults_in(code, code->cfi->rows, "wrong_epilogue", BY_CALL);

		assert_contains(faults, "wrong_epilogue+");
	}
	assert_unwinds(all, "wrong_epilogue");
}

TEST(false_cfi_is_reported_where_it_begins_and_equivalent_rules_are_not)
{
	assert_unwinds(all, "equivalent_rules");
	for (const char *const *name = all; *name; name++) {
		const struct subject *code = subject(*name);
		g_autoptr(GString) found = g_string_new(""), expected = g_string_new("");

		for_each_in(struct symbol, label, code->image->symbols)
			if (g_str_has_prefix(label->name, "false_"))
				g_string_append(expected, spot(code->image, label->start));
		for_each_in(struct finding, finding, code->analysis->findings)
			if (finding->stated && !rule_is_guess(finding->derived) &&
			    !g_str_has_prefix(spot(code->image, finding->start), "__") &&
			    !g_str_has_prefix(spot(code->image, finding->start), "outlined_"))
				g_string_append(found, spot(code->image, finding->start));
		assert_string_equal(found->str, expected->str);
	}
}

TEST(rows_are_flagged_as_proven_where_a_walk_would_review_them)
{
	assert_true(rule_at("thumb", "equivalent_rules")->proven);
	assert_true(rule_at("riscv32", "leaf")->proven);
	assert_false(rule_at("x86_64", "equivalent_rules")->proven);
}
