"""How long one core takes to read and verify the record of a whole partija."""

import statistics
import time

from msgspec.json import encode

from kingas_domain import read_record, verify
from tests.bench.sizes import size
from tests.domain.proof.forging import KEY, record_of
from tests.domain.proof.partijas import CENT
from tests.support.offline import OfflinePartija

PARTIJAS = size(100, 1)
LIMIT_MS = 30


def main():
    files = [encode(record_of(OfflinePartija(seed, stake=CENT).play())) for seed in range(PARTIJAS)]
    times = []
    for file in files:
        began = time.process_time()
        verdict = verify(read_record(file), keys=[KEY])
        times.append(1000 * (time.process_time() - began))
        if not verdict.ok:
            raise SystemExit(f"An honest record failed: {verdict.failure}")
    size = statistics.mean(map(len, files)) / 1000
    print(
        f"Reading and verifying a record ({PARTIJAS} staked, clocked partijas of {size:.0f} kB): "
        f"median {statistics.median(times):.1f} ms of CPU, slowest {max(times):.1f} ms; the aim is {LIMIT_MS} ms"
    )


if __name__ == "__main__":
    main()
