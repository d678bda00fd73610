"""Views of a certificate: JSON, terminal, HTML, JUnit, and the differences between two."""
