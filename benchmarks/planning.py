"""What planning adds to the cost of play.

python -m benchmarks.planning FOLDER [--turns 100]
"""

import asyncio
import sys

from benchmarks.added_cost import compare

if __name__ == "__main__":
    sys.exit(asyncio.run(compare("planner_model", 0.15)))
