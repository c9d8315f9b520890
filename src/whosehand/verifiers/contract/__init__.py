"""What every verifier must do. A plug-in's tests call `check_verifier`, or each of the `CHECKS`."""

from whosehand.verifiers.contract.checks import CHECKS, check_verifier

__all__ = ["CHECKS", "check_verifier"]
