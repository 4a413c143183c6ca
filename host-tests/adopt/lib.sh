# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# What the scripts here share. Each starts at the top of the checkout, and works outside it.
set -eu
unset MAKEFLAGS MFLAGS MAKELEVEL BOARD CC CFLAGS

checkout=$PWD
# shellcheck disable=SC2034 # for the scripts
fixtures=$checkout/host-tests/adopt command=$checkout/build/host/unspool
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
log=$work/log
cd "$work"

it() {
	behaviour=$1
	echo "${0##*/}: $behaviour"
}

fail() {
	tail -n 40 "$log" | cut -c -300 >&2
	echo "FAILED: $behaviour: $*" >&2
	exit 1
}

# Runs a command, with its output in the log.
run() {
	"$@" >"$log" 2>&1 </dev/null || fail "$* ended with status $?"
}

refuse() {
	if "$@" >"$log" 2>&1 </dev/null; then fail "$* succeeded"; fi
}

shows() {
	grep -qE -- "$1" "$log" || fail "nothing matches: $1"
}

lacks() {
	if grep -qE -- "$1" "$log"; then fail "something matches: $1"; fi
}

# The fixtures end by resetting the machine.
qemu() {
	machine=$1
	shift
	run timeout 60 "qemu-system-$machine" -accel tcg -nic none -display none -monitor none \
		-serial stdio -no-reboot "$@"
}

# Usage: trace_is ELF FUNCTION...
# The panic's trace is complete and sure, and the ELF's symbols put its frames in these functions.
trace_is() {
	elf=$1
	shift
	sed -n '/^PANIC/,$p' "$log" >"$work/panic"
	grep -q 'end: complete' "$work/panic" || fail "the trace is not complete"
	"llvm-nm$LLVM" -S --radix=d "$elf" >"$work/symbols"
	found=$(sed -n 's/^  #[0-9]*  *\([0-9a-f]*\).*/\1/p' "$work/panic" | {
		while read -r pc; do
			awk -v at=$((0x$pc - 1)) '$1 <= at && at < $1 + $2 { print $4 }' \
				"$work/symbols"
		done
	} | xargs)
	[ "$found" = "$*" ] || fail "the frames are in: $found"
}

# The target printed these names itself.
names_are() {
	found=$(sed -n '/^PANIC/,$s/^  #[0-9]*  *[0-9a-f]*  \([^+]*\)+0x.*/\1/p' "$log" | xargs)
	[ "$found" = "$*" ] || fail "the names are: $found"
}

build_id_is_that_of() {
	shows "build-id $(readelf -n "$1" | sed -n 's/.*Build ID: //p') at"
}

# Usage: readme_block LANGUAGE. Prints that block of "Add it".
readme_block() {
	awk -v fence="\`\`\`$1" '/^## Add it/ { here = 1 } inside && /^```/ { exit }
		inside { print } here && $0 == fence { inside = 1 }' "$checkout/README.md"
}

unpack_tarball() {
	run tar -xzf "$checkout/$DIST"
	mv unspool-* "$1"
}

# Usage: boot_firmware ELF [CHECK]. Boots firmware/, and checks the trace of its bus fault.
boot_firmware() {
	qemu arm -M mps2-an386 -kernel "$1"
	shows '^PANIC: .*0x70000000'
	trace_is "$1" read_sample poll_sensor main Reset_Handler
	[ "${2-}" = unnamed ] || names_are read_sample poll_sensor main Reset_Handler
}

# Usage: cmake_firmware FOLDER OPTION...
cmake_firmware() {
	folder=$1
	shift
	run cmake -S "$fixtures/firmware" -B "$folder" -DCMAKE_BUILD_TYPE=Release "$@"
	run cmake --build "$folder"
	boot_firmware "$folder/firmware.elf"
}
