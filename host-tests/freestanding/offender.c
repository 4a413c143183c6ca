// SPDX-License-Identifier: MIT
/* Breaks each rule that the check enforces, to show that it can fail. */
void outside(void);
double offend(int depth);

static int calls;

double offend(int depth) // NOLINT(misc-no-recursion)
{
	outside();
	return depth ? offend(depth - 1) * ++calls : 1;
}
