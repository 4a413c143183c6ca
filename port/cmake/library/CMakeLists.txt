# SPDX-License-Identifier: MIT
# One copy of the library, for _unspool_add_library(). A folder of its own lets it drop flags.
set(root "${UNSPOOL_SOURCE_DIR}")

_unspool_read_flags(needed library)
_unspool_read_flags(dropped drop)
list(JOIN dropped "|" dropped)
string(REPLACE "-W%" "-W|-W[^a ]%|-Wa[^, ]%" dropped "${dropped}")
string(REPLACE "%" "[^ ]*" dropped "(${dropped})")

string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
list(TRANSFORM configurations PREPEND CMAKE_C_FLAGS_)
foreach(variable CMAKE_C_FLAGS ${configurations})
	string(REPLACE " " "  " flags " ${${variable}} ")
	string(REGEX REPLACE " ${dropped} " "" ${variable} "${flags}")
endforeach()

if(USER)
	set(options "$<TARGET_PROPERTY:${USER},COMPILE_OPTIONS>")
	set(definitions "$<TARGET_PROPERTY:${USER},COMPILE_DEFINITIONS>")
	set(includes "$<TARGET_PROPERTY:${USER},INCLUDE_DIRECTORIES>")
else()
	get_directory_property(options COMPILE_OPTIONS)
	list(FILTER options EXCLUDE REGEX "^${dropped}$")
endif()

if(UNSPOOL_CONFIG)
	execute_process(COMMAND sed -nf "${root}/port/options.sed" "${UNSPOOL_CONFIG}"
		OUTPUT_VARIABLE features COMMAND_ERROR_IS_FATAL ANY)
	separate_arguments(features UNIX_COMMAND "${features}")
	set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${UNSPOOL_CONFIG}")
elseif(USER AND CMAKE_SIZEOF_VOID_P EQUAL 4 OR USER AND UNSPOOL_FOUND_ARCH STREQUAL cortex-m)
	set(features -DCONFIG_UNSPOOL_DWARF=0 -DCONFIG_UNSPOOL_EHABI=0)
endif()

if(USER)
	# "unspool link" compiles the library, with the command that compiles this one small file.
	add_library(${NAME} OBJECT "${root}/port/link/stub.c")
	set_property(TARGET ${NAME} PROPERTY C_COMPILER_LAUNCHER "${CMAKE_COMMAND}"
		"-DRECORD=${RECORD}" -P "${root}/port/cmake/record.cmake" --)
else()
	file(STRINGS "${root}/port/sources.list" patterns)
	list(TRANSFORM patterns REPLACE "@ARCH@" "${UNSPOOL_FOUND_ARCH}")
	list(TRANSFORM patterns PREPEND "${root}/")
	file(GLOB sources ${patterns})

	# The C compiler assembles too, so that a project need not enable ASM or repeat its flags.
	set(assembly ${sources})
	list(FILTER assembly INCLUDE REGEX "\\.S$")
	set_source_files_properties(${assembly} PROPERTIES LANGUAGE C
		COMPILE_OPTIONS "-x;assembler-with-cpp")
	add_library(${NAME} STATIC ${sources})
	list(APPEND needed -Os)
endif()
target_link_libraries(${NAME} PRIVATE unspool_headers)
target_compile_definitions(${NAME} PRIVATE ${definitions})
target_include_directories(${NAME} PRIVATE ${includes})
if(USER)
	string(REPLACE "," "$<COMMA>" dropped "${dropped}")
	set(options "$<FILTER:${options},EXCLUDE,^${dropped}$>")
endif()
set_target_properties(${NAME} PROPERTIES INTERPROCEDURAL_OPTIMIZATION FALSE UNITY_BUILD FALSE
	COMPILE_OPTIONS "${options};${needed};${features}"
	DISABLE_PRECOMPILE_HEADERS TRUE)
