"""Numbers and lists inside sentences."""

import math
from collections.abc import Iterable


def listing(names: Iterable[str], *, limit: int | None = None, word: str = "and") -> str:
    """Join names as "A, B and C", or past the limit as "A, B and 7 more"."""
    items = list(names)
    if limit is not None and len(items) > limit + 1:
        items = [*items[:limit], f"{len(items) - limit} more"]
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {word} {items[-1]}"


def with_full_stop(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def p_value_text(p: float, precision: int | None = 3, alpha: float = 0.05) -> str:
    """Spell a p-value as tables do: fixed where that keeps two significant digits, else scientific; never 0.

    With no precision it is as journals print it, with the decimals that show on which side of `alpha` it lies.
    """
    if precision is None and p < 0.001 <= alpha:
        return "< 0.001"
    if p < 1e-300:
        return "<1e-300"
    if precision is None:
        texts = (f"{p:.{digits}f}" if p >= 0.001 else f"{p:.{digits - 2}e}" for digits in range(3, 12))
        return next((text for text in texts if (float(text) - alpha) * (p - alpha) > 0), f"{alpha:g}")
    decimals = max(precision, 2)
    return f"{p:.{decimals}f}" if p >= 10.0 ** (1 - decimals) else f"{p:.{precision}e}"


def p_equals(p: float, precision: int | None = 3, alpha: float = 0.05) -> str:
    """Quote a p-value in a sentence, with further digits where the usual ones would put it across `alpha`."""
    text = p_value_text(p, precision, alpha)
    if precision is not None and not text.startswith("<") and (float(text) <= alpha) != (p <= alpha):
        text = p_value_text(p, None, alpha)
    return f"p < {text[1:].strip()}" if text.startswith("<") else f"p = {text}"


def ratio_text(ratio: float) -> str:
    """Spell a ratio with two decimals, or more where it would read as 0 or 1 and is not."""
    if ratio in (0, 1) or not math.isfinite(ratio):
        return fixed_text(ratio, 0)
    if not 0.1 <= ratio < 10:
        return rounded_text(ratio)
    return next((text for digits in range(2, 7) if float(text := f"{ratio:.{digits}f}") != 1), "1.00")


def rounded_text(value: float) -> str:
    """Spell a result with three significant digits, and with no exponent at everyday magnitudes."""
    if value == 0 or not math.isfinite(value):
        return fixed_text(value, 0)
    if 1e-3 <= abs(value) < 1e6:
        text = f"{value:.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"
    else:
        digits, _, exponent = f"{value:.2e}".partition("e")
        text = f"{digits}e{int(exponent)}"
    return f"−{text[1:]}" if value < 0 else text


def fixed_text(value: float, precision: int = 3) -> str:
    """Spell a rank, statistic or probability as tables print it."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return f"{value:z.{precision}{'f' if abs(value) < 1e9 else 'e'}}"
