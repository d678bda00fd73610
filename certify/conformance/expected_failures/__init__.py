"""Known failures of a subject, which are still reported but do not affect the exit code.

An *entry* is one `[[failure]]` table. Its *selectors* choose findings, and its *pins* limit the
location, size and frequency of the failures that it *waives* in them. *Contract claims* concern
the subject's behaviour, such as leaving its input unchanged, and not the accuracy of its result.
"""
