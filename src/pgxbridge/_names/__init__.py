"""Names of genes, drugs and cell lines, and when two names mean one thing."""
