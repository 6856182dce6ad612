"""The paper's results and ours, and the theorems that they cite."""

from symluck.proofs.library._contents import outside, results
from symluck.proofs.library._probability import MEANS, AnyOf, AnyStratum, Avoided, Either
