"""The bot's mean result against three random players, and how long it thinks."""

import statistics

from tests.bench.sizes import size
from tests.domain.bot.matches import against_random

# The bot's weights were tuned on other shuffles.
SEEDS = range(size(500, 2))
AIM = 85


def main():
    thinking = []
    by_deal = [against_random(seed, thinking) for seed in SEEDS]
    results = list(map(sum, by_deal))
    error = statistics.stdev(results) / len(results) ** 0.5
    print(
        f"The bot against three random players ({len(results)} seeded partijas): mean result "
        f"{statistics.mean(results):+.1f}, standard error {error:.1f}; the aim is +{AIM}"
    )
    print("  by deal:", " ".join(f"{statistics.mean(deal):+.1f}" for deal in zip(*by_deal, strict=True)))
    mean, p99 = statistics.mean(thinking), statistics.quantiles(thinking, n=100)[98]
    print(f"  CPU time a move: mean {1000 * mean:.2f} ms, p99 {1000 * p99:.2f} ms")


if __name__ == "__main__":
    main()
