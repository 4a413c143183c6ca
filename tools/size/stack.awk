# SPDX-License-Identifier: MIT
# Reads gcc's -fcallgraph-info=su files, and prints for each public function its worst-case stack
# and the chain of calls that needs it. Fails on recursion, and on a frame of unbounded size.
#
# A function with no entry is assembly that pushes nothing, and costs "-v call=BYTES". An indirect
# call goes to a hook, whose stack is the user's. The one in core/report/trace.c goes to a visitor,
# which is a function of the core that has no direct caller.

BEGIN {
	FS = "\""
}

/^node:/ && match($4, /[0-9]+ bytes \([a-z,]+\)/) {
	frame[$2] = substr($4, RSTART) + 0
	in_core[$2] = $4 ~ /core\//
	if ($4 ~ /\(dynamic\)/)
		fail(short($2) " has a frame of unbounded size")
}

/^edge:/ {
	callee[$2, ++calls[$2]] = $4 == "__indirect_call" && $6 ~ /core\/report\/trace/ ? "(visitor)" : $4
	called[$4] = 1
}

function fail(message) {
	print "stack: " message > "/dev/stderr"
	failed = 1
}

function is_static(f) {
	return f ~ /:/
}

function short(f) {
	sub(/.*:/, "", f)
	return f
}

function depth(f,    i, below, most) {
	if (f in known)
		return known[f]
	if (f == "(visitor)")
		return visitor
	if (!(f in frame))
		return f == "__indirect_call" ? 0 : call
	if (f in active) {
		fail(short(f) " is recursive")
		return 0
	}
	active[f] = 1
	deepest[f] = ""
	for (i = 1; i <= calls[f]; i++) {
		below = depth(callee[f, i])
		if (below > most) {
			most = below
			deepest[f] = callee[f, i]
		}
	}
	delete active[f]
	return known[f] = frame[f] + most
}

function chain(f,    text) {
	for (; f != ""; f = deepest[f])
		text = text " " short(f) (f in frame ? ":" frame[f] : "")
	return text
}

END {
	for (f in frame)
		if (depth(f) > most && is_static(f) && in_core[f] && !(f in called))
			most = depth(f)
	visitor = most
	split("", known)
	for (f in frame)
		if (in_core[f] && !is_static(f))
			print f, depth(f) chain(f)
	exit failed
}
