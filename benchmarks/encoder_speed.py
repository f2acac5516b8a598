"""Our embedding beside the paper's way, one 401-graph window at a time in float32 (12 core-minutes)."""

import time

import numpy as np

from benchmarks.probes_samples import combinations, default_reader
from corpus.encoder.windows import windows
from variants.probes.options import CPU_CONTEXT, PAPER_CONTEXT
from variants.probes.regression import cross_validate, folds

WORKS = ("KR2n0002", "KR2n0013", "KR4d0054")
"""The first three works with 厯 ↔ 暦歴."""
SEEDS = range(10)


def main() -> None:
    found = [one.read() for one in combinations() if one.work in WORKS and one.source == "厯"]
    total, seconds = sum(len(samples) for _, samples in found), {}
    for way in ("ours", "the paper's"):
        embedder = default_reader(exact=way != "ours", cached=False).embedder
        last, right, seconds[way] = [embedder.encoder.layers], 0, 0.0
        for text, samples in found:
            start = time.process_time()
            if way == "ours":
                vectors = embedder.embed(text, samples.source_at, CPU_CONTEXT, last, "歷")[0]
            else:
                alone = [embedder.embed(text, [at], PAPER_CONTEXT, last, "歷")[0] for at in samples.source_at]
                vectors = np.vstack(alone)
            seconds[way] += time.process_time() - start
            for seed in SEEDS:
                guesses = cross_validate(vectors, samples.forms, 2, folds(len(samples), seed)).argmax(1)
                right += (guesses == samples.forms).sum()
        each, accuracy = seconds[way] / total * 1000, right / total / len(SEEDS)
        print(f"{way} ({embedder.precision}): {each:.0f} ms a sample, {accuracy:.1%} right")
    print(f"{total} samples; {seconds[way] / seconds['ours']:.1f} times as fast")
    shared = [w for text, s in found for w in windows(s.source_at, len(text), PAPER_CONTEXT, 510)]
    graphs = sum(window.end - window.start for window in shared) / total
    print(f"at the paper's width, shared windows leave {graphs:.0f} graphs a sample")


if __name__ == "__main__":
    main()
