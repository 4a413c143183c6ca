# SPDX-License-Identifier: MIT
# As a vendor's generator would write it: CPU flags on the targets, and -g0 in a release.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(firmware C)
set(CMAKE_C_FLAGS "-Wall -Werror -ffunction-sections -fdata-sections")
set(CMAKE_C_FLAGS_RELEASE "-Os -g0")

add_library(cpu INTERFACE)
target_compile_options(cpu INTERFACE -mcpu=cortex-m4 -mthumb)
target_link_options(cpu INTERFACE -mcpu=cortex-m4 -mthumb)

add_library(hal STATIC hal.c)
target_link_libraries(hal PRIVATE cpu)

if(FROM_FOLDER)
	add_subdirectory("${FROM_FOLDER}" unspool)
elseif(FROM_GIT)
	include(FetchContent)
	FetchContent_Declare(unspool GIT_REPOSITORY "${FROM_GIT}" GIT_TAG main)
	FetchContent_MakeAvailable(unspool)
else()
	find_package(unspool 0.1 REQUIRED)
endif()

add_executable(firmware.elf startup.c main.c)
unspool_embed(firmware.elf CMSIS)
target_link_libraries(firmware.elf PRIVATE hal cpu)
target_link_options(firmware.elf PRIVATE -T "${CMAKE_SOURCE_DIR}/flash.ld" -nostartfiles
	--specs=nano.specs -Wl,--gc-sections)
