"""Reading a written adventure: any format becomes a `Manuscript` of blocks, which is split into entries."""
