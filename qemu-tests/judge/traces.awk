# SPDX-License-Identifier: MIT
# Compares the reports in a test kernel's log with what it says to expect:
#
#   @scenario NAME ADDRESS	begins one; ADDRESS is that of kernel_main, which gives the bias
#   @text T, @no-text T		the reports hold T, or do not
#   @trace FRAMES SURE MAY_GUESS ITEM... | END	one trace, as in struct expectation
#   @loose			there may be traces that nothing expects
#   @damaged SURE		the one trace has so many sure frames, and does not pass for whole
#   @end, @done			ends a scenario, and the run
#
# An ITEM is a return address, trap:ADDRESS, in:FUNCTION, any, or ring:CALLS:ADDRESS:...

function begin_scenario() {
	if (running)
		fail("it did not end")
	running = 1
	scenarios++
	scenario = $2
	bias = low($3) - linked_main
	traces = truths = texts = loose = damaged = in_trace = 0
	output = ""
}

# "#3 ? ffffffff80104a12  name+0x12/0x40"
function read_frame(line,    field, n) {
	line = substr(line, index(line, "#") + 1)
	if (!in_trace++) {
		printed[++traces] = 0
		ending[traces] = taken[traces] = ""
	}
	n = ++printed[traces]
	guessed[traces, n] = sub(/\?/, " ", line)
	split(line, field, " ")
	number[traces, n] = field[1] + 0
	pc[traces, n] = bare(field[2])
	interrupted[traces, n] = after_interrupt
	after_interrupt = 0
	if (table != "direct")
		check_name(field[2], field[3], n == 1 || interrupted[traces, n])
}

function check_name(hex, shown, exact,    address, piece) {
	address = link_address(hex)
	if (split(shown, piece, /[+\/]0x/) == 3) {
		names++
		if (!in_function(piece[1], address - low(piece[2])) && describe(address - !exact) ~ / /)
			fail(hex " is not " shown)
	} else if (!exact && describe(address - 1) ~ / /) {
		fail(hex " has no name")
	}
}

function item_fits(item, t, n,    address) {
	if (item == "any")
		return 1
	if (item ~ /^in:/) {
		address = link_address(substr(pc[t, n], 3))
		return in_function(substr(item, 4), address) || in_function(substr(item, 4), address - 1)
	}
	if (n > 1 && interrupted[t, n] != (item ~ /^trap:/))
		return 0
	sub(/^trap:/, "", item)
	return bare(item) == pc[t, n]
}

# Returns why trace t is not this truth, or "". A ring is the second item, and stands for many.
function mismatch(truth, t,    half, item, items, ring, rings, extra, last, n, k, wanted) {
	split(truth, half, / \| /)
	items = split(half[1], item, " ") - 4
	last = number[t, printed[t]]
	if (item[6] ~ /^ring:/) {
		rings = split(item[6], ring, ":") - 2
		extra = last + 1 - items
		if (extra != ring[2] - 1 && extra != ring[2] - 2)
			return "the recursion is " extra + 2 " deep, not " ring[2]
		if (printed[t] > items + 3 * rings)
			return "the recursion is not folded"
	} else if (printed[t] != (item[2] > 0 ? item[2] : items) || last != printed[t] - 1) {
		return "it has " printed[t] " frames, not " (item[2] > 0 ? item[2] : items)
	}
	for (n = 1; n <= printed[t]; n++) {
		k = number[t, n]
		if (rings && k >= 1 && k <= extra + 1)
			wanted = ring[3 + (extra + 2 - k) % rings]
		else
			wanted = item[5 + (k ? k - extra : 0)]
		if (!item_fits(wanted, t, n))
			return "frame " k " is " pc[t, n] ", not " wanted
		if (item[4] == 0 && guessed[t, n] != (item[3] > 0 && k >= item[3]))
			return "frame " k " is " (guessed[t, n] ? "a guess" : "sure")
	}
	return half[2] == "" || index(ending[t], half[2]) ? "" : "it ends \"" ending[t] "\", not \"" half[2] "\""
}

function match_truth(truth,    t, why, reasons) {
	for (t = 1; t <= traces; t++) {
		if (taken[t])
			continue
		if ((why = mismatch(truth, t)) == "") {
			taken[t] = 1
			matched++
			return
		}
		reasons = reasons "\n\ttrace " t ": " why
	}
	fail("no trace is " truth reasons)
}

function check_damaged(    n, sure) {
	for (n = 1; n <= printed[1]; n++)
		sure += !guessed[1, n]
	if (traces != 1 || sure != damaged)
		fail("it has " sure + 0 " sure frames, not " damaged)
	else if (sure == printed[1] && ending[1] == "complete")
		fail("it passes for whole")
}

function end_scenario(    i, before) {
	before = failures
	running = 0
	for (i = 1; i <= truths; i++)
		match_truth(truth_line[i])
	if (damaged)
		check_damaged()
	else if (traces > truths && !loose)
		fail("it printed a trace too many")
	for (i = 1; i <= texts; i++)
		if ((index(output, text[i]) > 0) != text_wanted[i])
			fail((text_wanted[i] ? "missing: " : "unwanted: ") text[i])
	if (failures > before)
		printf "%s", output
}

part != "log" { next }
/^FAIL / { fail(substr($0, 6)) }
$1 == "@scenario" { begin_scenario() }
$1 == "@trace" { truth_line[++truths] = $0 }
$1 == "@loose" { loose = 1 }
$1 == "@damaged" { damaged = $2 }
$1 == "@end" { end_scenario() }
$1 == "@done" { done = 1 }
$1 == "@text" || $1 == "@no-text" {
	text[++texts] = substr($0, length($1) + 2)
	text_wanted[texts] = $1 == "@text"
}
/^@/ { next }
{ output = output $0 "\n" }
/^(PANIC|WARNING|STOPPED|TASK)/ { in_trace = 0 }
/-- interrupted/ { after_interrupt = 1 }
/^(\[cpu[0-9]+\])? *#[0-9]+[ ?]/ { read_frame($0) }
/^(\[cpu[0-9]+\])? *end: / && in_trace {
	ending[traces] = substr($0, index($0, "end: ") + 5)
	in_trace = 0
}

END {
	if (running || !done || !scenarios)
		fail("the run did not finish\n" output)
	if (table != "direct" && matched && !names)
		fail("no frame has a name")
	if (failures)
		exit 1
	printf "ok %s: %d scenarios, %d true traces%s\n", image, scenarios, matched, step_summary
}
