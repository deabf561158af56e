"""``compare``: which implementation of the mulligan produced these games?"""
