"""The programs that IDPCS drives."""
