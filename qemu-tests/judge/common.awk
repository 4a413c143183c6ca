# SPDX-License-Identifier: MIT
# Addresses, symbols and the verdict. Numbers in awk are doubles, so sums use the low 32 bits.

function low(hex,    i, value) {
	for (i = length(hex) > 8 ? length(hex) - 7 : 1; i <= length(hex); i++)
		value = value * 16 + index("0123456789abcdef", substr(hex, i, 1)) - 1
	return value
}

# One spelling for each address, as a string.
function bare(hex) {
	sub(/^0+/, "", hex)
	return "0x" hex
}

function link_address(hex) {
	return (low(hex) - bias + 2 ^ 33) % 2 ^ 32
}

# Does a function of this name, or a part or clone of it, hold the address?
function in_function(name, address,    i) {
	for (i = 1; i <= functions; i++)
		if (address >= function_start[i] && address < function_end[i] &&
		    (function_name[i] == name || index(function_name[i], name ".") == 1))
			return 1
	return 0
}

function describe(address,    i) {
	for (i = 1; i <= functions; i++)
		if (address >= function_start[i] && address < function_end[i])
			return sprintf("%x %s+0x%x", address, function_name[i],
				       address - function_start[i])
	return sprintf("%x", address)
}

function fail(why) {
	if (++failures <= 20)
		printf "FAIL %s.log, %s: %s\n", image, scenario, why
}

# A 32-bit function with an odd address is Thumb, except on i386.
part == "symbols" && NF == 4 && $3 ~ /[tTwW]/ {
	function_name[++functions] = $4
	function_start[functions] = low($1) - ($1 ~ /[13579bdf]$/ && length($1) == 8 && !is_i386)
	function_end[functions] = function_start[functions] + low($2)
	if ($4 == "kernel_main")
		linked_main = function_start[functions]
}

part == "log" {
	sub(/\r$/, "")
}
