# SPDX-License-Identifier: MIT
# Zephyr copies addresses from an EARLIER link into the FINAL image's table of interrupts. Each link
# sizes the library, its stack and its table for itself, so this checks that both came out the same.
foreach(image EARLIER FINAL)
	execute_process(COMMAND "${NM}" "${${image}}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
	string(REGEX MATCHALL "[0-9a-f]+ . unspool_(table_end|fault_stack_top)" ${image}_ends "${symbols}")
endforeach()
if(NOT FINAL_ends OR NOT FINAL_ends STREQUAL EARLIER_ends)
	file(REMOVE "${FINAL}")
	message(FATAL_ERROR "unspool: Zephyr's last two links differ in layout, so its interrupts "
		"could go astray: ${EARLIER_ends}, then ${FINAL_ends}")
endif()
