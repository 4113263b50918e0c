"""Spelling, split compounds, grammar and punctuation."""

from secondreader.proofing.findings import KINDS, Finding
from secondreader.proofing.paper import paper_errors
from secondreader.proofing.proofreader import corrected, count_each, count_errors, proof, proof_each

__all__ = [
    "KINDS",
    "Finding",
    "corrected",
    "count_each",
    "count_errors",
    "paper_errors",
    "proof",
    "proof_each",
]
