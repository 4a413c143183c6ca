# SPDX-License-Identifier: MIT
include tools/size/size.mk
