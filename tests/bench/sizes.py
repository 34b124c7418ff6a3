"""How much a benchmark does. With BENCH_SMALLEST=1 it does just enough to show that it still runs."""

import os


def size(full, smallest):
    return smallest if os.environ.get("BENCH_SMALLEST") else full
