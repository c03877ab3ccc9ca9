"""What facts add to the cost of play.

python -m benchmarks.facts.cost FOLDER [--turns 100]
"""

import asyncio
import sys

from benchmarks.added_cost import compare

if __name__ == "__main__":
    sys.exit(asyncio.run(compare("facts_model", 0.10)))
