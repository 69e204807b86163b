"""Install conda-forge's Node.js in the folder given. Biome, which lints the scripts, needs it."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(folder):
    records = await solve(
        ["conda-forge"], ["nodejs 22.*"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, folder, show_progress=False)


asyncio.run(main(sys.argv[1]))
