# SPDX-License-Identifier: MIT
# The target unspool::unspool and the function unspool_embed(). docs/building.md is the manual.
if(TARGET unspool::unspool)
	return()
endif()
if(CMAKE_VERSION VERSION_LESS 3.21)
	message(FATAL_ERROR "unspool needs CMake 3.21 or later")
endif()
cmake_policy(VERSION 3.21)

get_filename_component(_unspool_dir "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(UNSPOOL_SOURCE_DIR "${_unspool_dir}" CACHE INTERNAL "")
set(UNSPOOL_ARCH "" CACHE STRING "A folder of arch/; empty asks the compiler")
set(UNSPOOL_COMMAND "" CACHE FILEPATH "The unspool host command; empty builds one")
set(UNSPOOL_CONFIG "" CACHE FILEPATH "A Kconfig .config file that chooses unspool's features")

# Flags for the CPU may be on a target that does not exist yet, so "perhaps" will do here.
function(_unspool_find_arch result)
	get_directory_property(options COMPILE_OPTIONS)
	separate_arguments(flags UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
	list(FILTER options INCLUDE REGEX "^(--target=|-m32$|-m64$|-mcpu=|-march=)")
	if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES Clang)
		list(APPEND flags "--target=${CMAKE_C_COMPILER_TARGET}")
	endif()

	file(GLOB lists RELATIVE "${UNSPOOL_SOURCE_DIR}/arch" "${UNSPOOL_SOURCE_DIR}/arch/*/build.list")
	list(TRANSFORM lists REPLACE "/build.list" "" OUTPUT_VARIABLE names)
	set(source "")
	foreach(key when perhaps)
		foreach(name IN LISTS names)
			file(STRINGS "${UNSPOOL_SOURCE_DIR}/arch/${name}/build.list" line REGEX "^${key} ")
			string(REGEX REPLACE "^${key} (.*)" "#if \\1\nIS(\"${name}\")\n#endif\n" line "${line}")
			string(APPEND source "${line}")
		endforeach()
	endforeach()
	set(question "${CMAKE_CURRENT_BINARY_DIR}/unspool-arch.c")
	file(WRITE "${question}" "${source}")
	execute_process(COMMAND "${CMAKE_C_COMPILER}" ${flags} ${options} -E -P
		-include "${UNSPOOL_SOURCE_DIR}/port/machine.h" "${question}"
		OUTPUT_VARIABLE answer ERROR_QUIET)

	if(NOT answer MATCHES "arch=\"([^\"]*)")
		set(machine "${CMAKE_SYSTEM_PROCESSOR}")
		if(answer MATCHES "machine=\"([^\"]*)")
			string(REPLACE _ " " machine "${CMAKE_MATCH_1}")
		endif()
		list(JOIN names " " names)
		message(FATAL_ERROR "unspool: ${CMAKE_C_COMPILER} builds for ${machine}, which is none "
			"of: ${names}. Set UNSPOOL_ARCH if that is not so.")
	endif()
	set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# The words on the lines of port/flags.list and the architecture's build.list that have this key.
function(_unspool_read_flags result key)
	set(compiler gcc)
	if(CMAKE_C_COMPILER_ID MATCHES Clang)
		set(compiler clang)
	endif()
	set(words "")
	foreach(list port/flags.list arch/${UNSPOOL_FOUND_ARCH}/build.list)
		file(STRINGS "${UNSPOOL_SOURCE_DIR}/${list}" lines REGEX "^${key}(-${compiler})? ")
		list(TRANSFORM lines REPLACE "^[^ ]+ (.*)" "\\1")
		string(REPLACE " " ";" lines "${lines}")
		list(APPEND words ${lines})
	endforeach()
	set(${result} "${words}" PARENT_SCOPE)
endfunction()

set(_unspool_arch "${UNSPOOL_ARCH}")
if(NOT _unspool_arch)
	_unspool_find_arch(_unspool_arch)
endif()
set(UNSPOOL_FOUND_ARCH "${_unspool_arch}" CACHE INTERNAL "")

# Makes the static library NAME. Given the target USER, NAME only writes to the file RECORD the
# command that compiles the library with that target's flags.
function(_unspool_add_library NAME USER RECORD)
	add_subdirectory("${UNSPOOL_SOURCE_DIR}/port/cmake/library"
		"${CMAKE_CURRENT_BINARY_DIR}/${NAME}" EXCLUDE_FROM_ALL)
endfunction()

add_library(unspool_headers INTERFACE)
target_include_directories(unspool_headers SYSTEM INTERFACE "${_unspool_dir}/core/include"
	"${_unspool_dir}/arch/${_unspool_arch}/include" "${_unspool_dir}/port/include")

# Only a linked image takes the code, and one that unspool_embed() has seen has its own copy.
_unspool_add_library(unspool_library "" "")
set(_unspool_is_image "$<IN_LIST:$<TARGET_PROPERTY:TYPE>,EXECUTABLE$<SEMICOLON>SHARED_LIBRARY>")
set(_unspool_is_plain "$<NOT:$<BOOL:$<TARGET_PROPERTY:UNSPOOL_EMBEDDED>>>")
add_library(unspool_interface INTERFACE)
target_link_libraries(unspool_interface INTERFACE unspool_headers
	"$<$<AND:${_unspool_is_image},${_unspool_is_plain}>:unspool_library>")
target_link_directories(unspool_interface INTERFACE "${_unspool_dir}/port/ld")
add_library(unspool::unspool ALIAS unspool_interface)

# The environment may describe the cross compiler, so the command is built without that part of it.
function(_unspool_build_command folder command)
	set(cmake CC CFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE MAKEFLAGS MAKELEVEL PKG_CONFIG_LIBDIR
		PKG_CONFIG_SYSROOT_DIR)
	list(TRANSFORM cmake PREPEND --unset=)
	set(cmake "${CMAKE_COMMAND}" -E env ${cmake} "${CMAKE_COMMAND}")
	set(options -G "${CMAKE_GENERATOR}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
	string(REPLACE "Ninja Multi-Config" Ninja options "${options}")
	if(DEFINED ENV{HOSTCC})
		list(APPEND options "-DCMAKE_C_COMPILER=$ENV{HOSTCC}")
	endif()
	cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)

	add_custom_command(OUTPUT "${folder}/configured"
		COMMAND ${cmake} -S "${UNSPOOL_SOURCE_DIR}/tools" -B "${folder}" ${options}
		COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/configured"
		COMMENT "Configuring the unspool host command" VERBATIM)
	add_custom_target(unspool_command COMMAND ${cmake} --build "${folder}" --parallel ${jobs}
		DEPENDS "${folder}/configured" BYPRODUCTS "${command}" VERBATIM)
endfunction()

# The given command, the installed one beside these sources, or one built for this machine.
function(_unspool_find_command result target)
	set(folder "${CMAKE_BINARY_DIR}/unspool-host")
	set(command "${folder}/unspool")
	if(CMAKE_HOST_WIN32)
		string(APPEND command .exe)
	endif()
	get_filename_component(name "${command}" NAME)
	if(UNSPOOL_COMMAND)
		set(command "${UNSPOOL_COMMAND}")
	elseif(NOT EXISTS "${UNSPOOL_SOURCE_DIR}/tools")
		get_filename_component(command "${UNSPOOL_SOURCE_DIR}/../../bin/${name}" ABSOLUTE)
	else()
		if(NOT TARGET unspool_command)
			_unspool_build_command("${folder}" "${command}")
		endif()
		add_dependencies(${target} unspool_command)
	endif()
	set(${result} "${command}" PARENT_SCOPE)
endfunction()

# Adds -g to a target and to each library of this build that it links. It is called last, and in
# a form that CMake cannot merge with an earlier -g, so that it wins over any -g0.
function(_unspool_add_debug target)
	get_target_property(aliased ${target} ALIASED_TARGET)
	if(aliased)
		set(target ${aliased})
	endif()
	get_property(seen GLOBAL PROPERTY UNSPOOL_DEBUG_TARGETS)
	if(target IN_LIST seen)
		return()
	endif()
	set_property(GLOBAL APPEND PROPERTY UNSPOOL_DEBUG_TARGETS ${target})

	_unspool_read_flags(flags debug)
	list(JOIN flags " " all)
	list(FILTER flags INCLUDE REGEX "^-g")
	list(JOIN flags " " level)
	get_target_property(imported ${target} IMPORTED)
	if(NOT imported)
		set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
			"$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:${all}>"
			"$<$<COMPILE_LANGUAGE:ASM>:SHELL:${level}>")
		# With LTO gcc makes the code at the link, where a release's -g0 would drop its CFI.
		set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "SHELL:${level}")
	endif()

	foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES SOURCES)
		get_property(items TARGET ${target} PROPERTY ${property})
		foreach(item IN LISTS items)
			string(REGEX REPLACE "^\\$<(LINK_ONLY|TARGET_OBJECTS):(.*)>$" "\\2" item "${item}")
			if(TARGET "${item}")
				_unspool_add_debug(${item})
			endif()
		endforeach()
	endforeach()
endfunction()

# unspool_embed(TARGET [CMSIS] [PACK_FLAGS flag...]) links TARGET with unspool and a packed table.
function(unspool_embed target)
	cmake_parse_arguments(PARSE_ARGV 1 arg CMSIS "" PACK_FLAGS)
	if(arg_UNPARSED_ARGUMENTS)
		message(FATAL_ERROR "unspool_embed: unknown argument ${arg_UNPARSED_ARGUMENTS}")
	endif()

	set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_unspool")
	set(record "${folder}/command")
	_unspool_add_library(${target}_unspool ${target} "${record}")
	add_dependencies(${target} ${target}_unspool)
	set_property(TARGET ${target} PROPERTY UNSPOOL_EMBEDDED TRUE)
	set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES unspool::unspool)
	if(arg_CMSIS)
		target_compile_definitions(${target}_unspool PRIVATE UNSPOOL_CMSIS)
	endif()

	_unspool_find_command(command ${target})
	list(TRANSFORM arg_PACK_FLAGS PREPEND --pack=)
	foreach(language C CXX)
		get_property(launcher TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
		set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER "${command}" link
			"--sources=${UNSPOOL_SOURCE_DIR}" "--build=${folder}/link" ${arg_PACK_FLAGS}
			-- "@${record}" -- ${launcher})
	endforeach()
	file(GLOB_RECURSE sources "${UNSPOOL_SOURCE_DIR}/core/*.[chS]" "${UNSPOOL_SOURCE_DIR}/port/*.[chS]"
		"${UNSPOOL_SOURCE_DIR}/arch/${UNSPOOL_FOUND_ARCH}/*.[chS]")
	set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${command}" ${sources}
		"$<TARGET_OBJECTS:${target}_unspool>")

	cmake_language(EVAL CODE
		"cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _unspool_add_debug ${target})")
endfunction()
