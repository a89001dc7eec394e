"""`python -m device` is `tenk`."""

from device.cli import main

main()
