"""The part of `micromamba create` that scripts/setup uses, for a machine that has only pip."""
import argparse
import asyncio
import json
import os
import sys

import rattler


async def create(options):
    records = await rattler.solve(
        [options.channel], options.specs, virtual_packages=rattler.VirtualPackage.detect()
    )
    if options.dry_run:
        print(json.dumps([record.file_name for record in records], indent=1), flush=True)
    else:
        await rattler.install(records, options.prefix, show_progress=False)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("command", choices=["create"])
for flag in "--yes", "--quiet", "--override-channels", "--dry-run", "--json":
    parser.add_argument(flag, action="store_true")
for option in "--channel", "--prefix":
    parser.add_argument(option, required=True)
parser.add_argument("specs", nargs="+")

status = 0
try:
    asyncio.run(create(parser.parse_args()))
except Exception as error:
    print(f"py-rattler: {error}", file=sys.stderr, flush=True)
    status = 1
# The library's threads can crash an interpreter that is shutting down.
os._exit(status)
