"""The steps of `collect`: find the files, see whose each is, and choose the one that counts."""
