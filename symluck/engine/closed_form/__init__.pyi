from ._formula import SampleComplexity as SampleComplexity, derive as derive
