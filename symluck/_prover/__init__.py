"""Proving signs and inequalities, for the engine and the checker alike."""

from symluck._prover._conditions import Signs, relevant
from symluck._prover._monotone import Movement, Walk
from symluck._prover._points import describe, find_point
from symluck._prover._questions import definitions_among, flaw_in, lacking, obstacle, provable, roughly, truth_at
from symluck._prover._work import Unproved
