# SPDX-License-Identifier: MIT
# Judges the stop-at-every-instruction test:
#
#   @stop PC VERDICT WHAT#FRAME		a stop that gave no whole, sure trace
#   @facts PC NAME/rN=DISTANCE,PLACE,...	for each register, how far below the true CFA it
#						points, and where the caller's value really is
#   @steps ADDRESSES SURE UNSURE CUT WRONG	the totals
#
# A stop is excused only if the facts contradict the CFI row that readelf gives for its PC. A table
# that has been repaired gets no excuses. The addresses are listed in a file beside the log.

part == "rows" && $4 == "FDE" {
	split(substr($6, 4), range, /\.\./)
	fde_start[++fdes] = low(range[1])
	fde_end[fdes] = low(range[2])
	fde_rows[fdes] = 0
	fde_first[fdes] = cie_row[substr($5, 5)]
	fde_first_names[fdes] = cie_names[substr($5, 5)]
	cie = ""
}
part == "rows" && $4 == "CIE" { cie = $1 "" }
part == "rows" && $1 == "LOC" {
	if (cie != "")
		cie_names[cie] = $0
	else
		fde_names[fdes] = $0
}
part == "rows" && $2 ~ /[+-][0-9]+$|^exp$/ {
	gsub(/ \([a-z0-9]+\)/, "")
	if (cie != "")
		cie_row[cie] = $0
	else
		fde_row[fdes, ++fde_rows[fdes]] = $0
}

# Sets "row" and "columns" for an address. Dead FDEs at 0 lose to any other.
function find_row(address,    f, best, r, field) {
	for (f = 1; f <= fdes; f++)
		if (address >= fde_start[f] && address < fde_end[f] && (!best || fde_start[f]))
			best = f
	if (!best)
		return 0
	row = fde_first[best]
	columns = fde_rows[best] ? fde_names[best] : fde_first_names[best]
	for (r = 1; r <= fde_rows[best]; r++) {
		split(fde_row[best, r], field, " ")
		if (low(field[1]) <= address)
			row = fde_row[best, r]
	}
	return 1
}

# A slot that SP has passed is taken to have been popped back into its register.
function rule_is_false(rule, places, frame_size) {
	if (rule == "" || rule == "u" || rule == "s")
		return places !~ /,live,/
	if (rule ~ /^c-/)
		return !index(places, "," rule ",") &&
		       !(substr(rule, 3) + 0 > frame_size && places ~ /,live,/)
	return rule == "exp" && places !~ /,c-/
}

# Says how the facts contradict the row, or returns "".
function contradiction(line,    fact, count, field, name, rules, rule, i, piece, cfa, size) {
	count = split(line, fact, " ")
	split(row, field, " ")
	split(field[2], cfa, "+")
	for (i = split(columns, name, " "); i > 2; i--)
		rules[name[i]] = field[i]
	for (i = 3; i <= count; i++) {
		split(fact[i], piece, /[\/=,]/)
		if (i == 3)
			size = piece[3] + 0
		if ((cfa[1] == piece[1] || cfa[1] == piece[2]) && cfa[2] + 0 != piece[3] + 0)
			return "the CFA is " cfa[1] "+" piece[3] ", not " field[2]
		rule = piece[1] in rules ? rules[piece[1]] : rules[piece[2]]
		if (i > 3 && rule_is_false(rule, fact[i] ",", size))
			return piece[1] " is not at \"" (rule == "" ? "u" : rule) "\""
	}
	return ""
}

function excuse(hex,    why) {
	if (table == "packed" || strict)
		return ""
	if (!find_row(link_address(hex)))
		return ""
	why = hex in facts ? contradiction(facts[hex]) : ""
	return why == "" ? "" : "false CFI: " why
}

function judge_steps(    stops, key, piece, why, line, excused, listing) {
	stops = $3 + $4 + $5 + $6
	listing = image ".stops"
	printf "" >listing
	for (key in stops_at) {
		split(key, piece, SUBSEP)
		why = excuse(piece[1])
		line = describe(link_address(piece[1])) ": " piece[2] " " piece[3] " x" stops_at[key] " " why
		print line >listing
		if (why != "")
			excused++
		else if (piece[2] == "wrong" || min_sure == 100)
			fail(line)
	}
	if (min_sure < 100 && 100 * $3 < min_sure * stops)
		fail(sprintf("%.1f%% of stops are sure, not %s%%; see %s", 100 * $3 / stops, min_sure,
			     listing))
	split("", stops_at)
	step_summary = step_summary \
		       sprintf("; %d stops at %d addresses: %.2f%% sure, %d unsure, %d cut, %d wrong",
			       stops, $2, stops ? 100 * $3 / stops : 0, $4, $5, $6)
	if (excused)
		step_summary = step_summary " (false CFI at " excused " addresses)"
}

part == "log" && $1 == "@stop" { stops_at[$2, $3, $4]++ }
part == "log" && $1 == "@facts" { facts[$2] = $0 }
part == "log" && $1 == "@steps" { judge_steps() }
