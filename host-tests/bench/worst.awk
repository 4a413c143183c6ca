# SPDX-License-Identifier: MIT
# Copies the tables of a sweep, which have two columns, and ends with each row's worst ratio.
{ print }
$2 == "functions," { functions = $1 }
/x\)$/ {
	gsub(/[()]/, " ")
	if (!($1 in worst))
		names[++count] = $1
	note($1, $3 + 0, "hot")
	note($1, $5 + 0, "varied")
}
END {
	print "\nThe worst ratio of each"
	for (n = 1; n <= count; n++)
		printf "%-17s %5.2fx  %s\n", names[n], worst[names[n]], where[names[n]]
}

function note(name, ratio, scenario) {
	if (!(name in worst) || ratio < worst[name]) {
		worst[name] = ratio
		where[name] = scenario ", " functions " functions"
	}
}
