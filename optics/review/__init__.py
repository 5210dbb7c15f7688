"""`optics review`: a local page for deciding on heals, drafts and baselines."""
