"""The release number, apart so that `--version` imports nothing else."""

VERSION = "0.2.2"
