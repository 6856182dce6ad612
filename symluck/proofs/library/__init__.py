"""The paper's results and ours, and the theorems that they cite."""

from symluck.proofs.library._contents import outside, results
