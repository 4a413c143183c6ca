# SPDX-License-Identifier: MIT
# Installed in PREFIX/share/cmake/unspool, for find_package(unspool).
include("${CMAKE_CURRENT_LIST_DIR}/../../unspool/port/cmake/unspool.cmake")
