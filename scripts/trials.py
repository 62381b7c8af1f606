"""How many experiments a calibration makes, and how precise its rates then are."""

import argparse


def trials_asked(description: str | None, default: int) -> int:
    """Read `--trials` from the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--trials", type=int, default=default, help="experiments behind each figure")
    return int(parser.parse_args().trials)


def standard_error(trials: int) -> str:
    """Give that of a rate near 5% or 95%, in per cent."""
    return f"{(0.05 * 0.95 / trials) ** 0.5:.1%}"
