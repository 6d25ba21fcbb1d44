#!/usr/bin/env python
"""Django's command line. SETWISE_DATA names the data folder."""

import os
import sys

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trainer.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
