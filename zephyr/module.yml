# SPDX-License-Identifier: MIT
name: unspool
build:
  cmake: port/zephyr
  kconfig: port/zephyr/Kconfig
