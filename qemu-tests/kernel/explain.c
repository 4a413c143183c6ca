// SPDX-License-Identifier: MIT
/* Says where the caller's registers really are, so that judge/steps.awk can test the CFI row. */
#include "kernel.h"
#include "shadow.h"

#define MAX_FRAME_SIZE 0x4000
#define REMEMBERED     32

static void say_register(unsigned dwarf_number, uintptr_t value, uintptr_t cfa)
{
	char name[UNSPOOL_REG_NAME_SIZE];

	say(" %s/r%u=%u", unspool_reg_name(dwarf_number, name), (uintptr_t)dwarf_number,
	    cfa - value);
}

static void say_places(uintptr_t wanted, bool live, uintptr_t sp, uintptr_t cfa, bool is_code)
{
	say(live ? ",live" : "");
	for (uintptr_t at = sp; at < cfa; at += sizeof(uintptr_t)) {
		uintptr_t word = *(const uintptr_t *)at;

		if ((is_code ? board_code_address(word) : word) == wanted)
			say(",c-%u", cfa - at);
	}
}

static bool is_in_link_register(const struct unspool_regs *regs, uintptr_t return_address)
{
#ifdef UNSPOOL_REG_LR
	unspool_addr value;

	return unspool_regs_get(regs, UNSPOOL_REG_LR, &value) &&
	       board_code_address(value) == return_address;
#else
	(void)regs, (void)return_address;
	return false;
#endif
}

static void say_facts(const struct step_state *now, const struct unspool_regs *regs,
		      const struct step_state *caller)
{
	static const uint8_t saved_regs[] = { BOARD_SAVED_REGS };
	uintptr_t cfa = caller->sp;

	say("@facts %x", now->pc);
	say_register(UNSPOOL_REG_SP, now->sp, cfa);
	say(" ra/ra=0");
	say_places(caller->pc, is_in_link_register(regs, caller->pc), now->sp, cfa, true);
	for (size_t i = 0; i < BOARD_SAVED_COUNT; i++) {
		say_register(saved_regs[i], now->saved[i], cfa);
		say_places(caller->saved[i], now->saved[i] == caller->saved[i], now->sp, cfa,
			   false);
	}
	say("\n");
}

void shadow_explain(const struct finding *finding, const struct step_state *now,
		    const struct unspool_regs *regs, const struct shadow_frame *caller)
{
	static const char *const names[] = { "sure", "unsure", "cut", "wrong" };
	static uintptr_t explained[REMEMBERED];
	uintptr_t *slot = &explained[now->pc / BOARD_INSTRUCTION_ALIGN % REMEMBERED];

	say("@stop %x %s %s#%u\n", now->pc, names[finding->verdict], finding->what,
	    (uintptr_t)finding->frame);
	if (*slot == now->pc || !caller || caller->kind != SHADOW_CALL ||
	    caller->state.sp - now->sp > MAX_FRAME_SIZE)
		return;
	*slot = now->pc;
	say_facts(now, regs, &caller->state);
}
