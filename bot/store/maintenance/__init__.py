"""Work on whole files: backups, archives, scrubbing, erasure and integrity checks."""
