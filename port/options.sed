# SPDX-License-Identifier: MIT
# Turns the lines of a Kconfig .config file that are unspool's into compiler flags.
s/\r$//
s/=y$/=1/
s/^CONFIG_UNSPOOL[A-Z_]*=[0-9][0-9]*$/-D&/p
