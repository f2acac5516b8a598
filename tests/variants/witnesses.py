"""Made-up witnesses in which one writes 彊 throughout and the other 彊 or 強."""

import random

FILLER = [chr(code) for code in range(0x8000, 0x8300)]


def witnesses(forms, source="彊", seed=0):
    """Two strings that agree except at `source`, which the second writes as each of `forms` in turn."""
    rng = random.Random(seed)
    stretches = ["".join(rng.choices(FILLER, k=12)) for _ in range(len(forms) + 1)]
    other = stretches[0] + "".join(form + stretch for form, stretch in zip(forms, stretches[1:], strict=True))
    return source.join(stretches), other
