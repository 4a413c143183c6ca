# SPDX-License-Identifier: MIT
# A compiler launcher: cmake -DRECORD=FILE -P record.cmake -- COMMAND...
# Runs the command, and writes to FILE those of its words that name no file, one on each line.
cmake_policy(VERSION 3.21)
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(n RANGE 5 ${last})
	set(word "${CMAKE_ARGV${n}}")
	if(NOT word MATCHES "^-(o|c|MD|MT|MF)$" AND NOT previous MATCHES "^-(o|c|MT|MF)$")
		string(APPEND lines "${word}\n")
	endif()
	set(previous "${word}")
	string(APPEND command " [==[${word}]==]")
endforeach()
file(WRITE "${RECORD}" "${lines}")
cmake_language(EVAL CODE "execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)")
